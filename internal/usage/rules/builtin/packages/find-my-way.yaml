rules:
  - ids: [GHSA-c96f-x56v-gq3h, CVE-2026-47219]
    package: find-my-way
    kind: option
    trigger: "The router serves HTTP/2, which for Fastify means http2: true."
    firm: true
    when:
      any:
        - way: fastify
          where: { option: http2, is: truthy }
        - way: fastify
          where: { option: serverFactory, is: truthy }
          unsure: The server comes from serverFactory, and may speak HTTP/2.
        - call: find-my-way
          unsure: The code builds a router itself, and the server that it serves is not followed.

  - ids: [GHSA-rrr8-f88r-h8q6, CVE-2024-45813]
    package: find-my-way
    kind: call
    trigger: A route's path has two parameters in one segment, followed by a dash, as in /:a-:b-.
    firm: true
    when:
      any:
        - route: true
          where: { argument: 1, matches: ':\w+[^/]*:\w+[^/]*-' }
          through: [fastify, fastify-cli]
        - call: find-my-way
          unsure: The code builds a router itself, and its routes are not followed.
        - use: "@nestjs/platform-fastify"
          unsure: The paths of Nest's controllers are not followed.
