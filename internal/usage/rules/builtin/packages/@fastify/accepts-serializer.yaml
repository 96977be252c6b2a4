rules:
  - ids: [GHSA-qxhc-wx3p-2wmg, CVE-2026-7768]
    package: "@fastify/accepts-serializer"
    kind: always
    trigger: Any registration of @fastify/accepts-serializer is exposed.
    firm: true
