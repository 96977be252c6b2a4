rules:
  - ids: [GHSA-r799-r9gc-m956, CVE-2026-90982]
    package: "@fastify/static"
    kind: other
    trigger: Served files are protected by a route guard or allowedPath, on a disk that ignores letter case.
    workaround: Serve from a case-sensitive disk.

  - ids: [GHSA-pr96-94w5-mx2h, CVE-2026-6410, GHSA-7533-p376-8gg5, CVE-2026-130811]
    package: "@fastify/static"
    kind: option
    trigger: "@fastify/static is registered with the list option."
    workaround: Drop the list option.
    firm: true
    when:
      way: "@fastify/static"
      where: { option: list, is: truthy }

  - ids: [GHSA-8pvw-jcv7-9cmj, CVE-2026-7120, GHSA-p497-qc9q-9hgx, CVE-2026-115515]
    package: "@fastify/static"
    kind: option
    trigger: "@fastify/static is registered with allowedPath, to deny access to some files."
    firm: true
    when:
      way: "@fastify/static"
      where: { option: allowedPath, is: truthy }

  - ids: [GHSA-83w8-p2f5-377r, CVE-2026-15074, GHSA-x428-ghpx-8j92, CVE-2026-6414, GHSA-423g-23ch-w7c6, CVE-2026-18427]
    package: "@fastify/static"
    kind: call
    trigger: The project's files are served, and a guarded route such as /admin/*, or middleware, protects some of them.
    firm: true
    when:
      any:
        - all:
            - plugin: "@fastify/static"
            - route: true
              where: { all: [{ argument: 1, matches: '^/.+/\*$' }, { option: [onRequest, preValidation, preHandler], is: present }] }
        - any:
            - use: "@fastify/static"
            - { method: useStaticAssets, through: "@nestjs/platform-fastify" }
            # Otherwise these two serve only the published files of Swagger UI.
            - { plugin: "@fastify/swagger-ui", where: { option: baseDir, is: truthy }, through: "@fastify/swagger-ui" }
            - call: "@nestjs/swagger:SwaggerModule.setup"
              options: 3
              where: { option: customSwaggerUiPath, is: truthy }
              through: "@nestjs/swagger"
          unsure: The project's files are served, and what guards them is not followed.
