rules:
  - ids: [GHSA-6v32-fjc9-9qf6, CVE-2026-54281]
    package: "@nestjs/platform-fastify"
    kind: call
    trigger: Nest middleware is applied to routes, with forRoutes(), on the Fastify adapter.
    firm: true
    when:
      all:
        - way: nest-middleware
        - call: "@nestjs/platform-fastify:FastifyAdapter"

  - ids: [GHSA-wf42-42fg-fg84, CVE-2026-33011]
    package: "@nestjs/platform-fastify"
    kind: call
    trigger: Nest middleware is applied to GET routes on the Fastify adapter.
    firm: true
    when:
      all:
        - way: nest-middleware
        - call: "@nestjs/platform-fastify:FastifyAdapter"

  - ids: [GHSA-8wpr-639p-ccrj, CVE-2025-69211, GHSA-9c5c-9qcx-q35q]
    package: "@nestjs/platform-fastify"
    kind: call
    trigger: Nest middleware is applied to some routes, with forRoutes() or app.use(path, fn), on the Fastify adapter.
    firm: true
    when:
      all:
        - way: nest-middleware
        - call: "@nestjs/platform-fastify:FastifyAdapter"

  # Not firm: in Fastify 4, useSemicolonDelimiter may be on without being written.
  - ids: [GHSA-r4wm-x892-vjmx, CVE-2026-2293]
    package: "@nestjs/platform-fastify"
    kind: option
    trigger: Nest middleware is applied to some routes, and Fastify's router normalizes paths, as with ignoreTrailingSlash.
    when:
      all:
        - way: nest-middleware
        - way: fastify-normalizes-paths
