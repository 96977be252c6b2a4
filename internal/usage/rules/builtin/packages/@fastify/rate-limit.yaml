rules:
  - ids: [GHSA-grpc-p53c-r64v, CVE-2026-15144]
    package: "@fastify/rate-limit"
    kind: always
    trigger: Requests are counted by the client's address, as they are by default.

  - ids: [GHSA-24mh-2vvh-5r45, CVE-2026-133312]
    package: "@fastify/rate-limit"
    kind: call
    trigger: "A limiter is made with createRateLimit(); harm needs a call of it with increment: false before the attempt is counted."
    firm: true
    when:
      method: createRateLimit
