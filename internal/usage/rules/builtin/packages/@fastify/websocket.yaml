rules:
  - ids: [GHSA-4pcg-wr6c-h9cq, CVE-2022-39386]
    package: "@fastify/websocket"
    kind: always
    trigger: Any registration of @fastify/websocket is exposed.
    firm: true
