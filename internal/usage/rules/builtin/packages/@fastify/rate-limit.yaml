rules:
  - ids: [GHSA-grpc-p53c-r64v, CVE-2026-15144]
    package: "@fastify/rate-limit"
    kind: always
    trigger: Requests are counted by the client's address, as they are by default.
