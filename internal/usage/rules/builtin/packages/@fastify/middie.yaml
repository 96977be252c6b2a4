rules:
  - ids: [GHSA-gcf6-j9m3-p97x, CVE-2026-133250]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn).
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  - ids: [GHSA-hx87-8wv7-pjv8, CVE-2026-85184]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn).
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  - ids: [GHSA-v9ww-2j6r-98q6, CVE-2026-33804]
    package: "@fastify/middie"
    kind: option
    trigger: "The server is built with ignoreDuplicateSlashes: true at the top level, and middleware is mounted on a path."
    workaround: Move ignoreDuplicateSlashes under routerOptions.
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"
        - way: fastify
          where: { option: ignoreDuplicateSlashes, is: truthy }

  - ids: [GHSA-72c6-fx6q-fr5w, CVE-2026-6270]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, and a child plugin has a prefix that starts with that path.
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  # Not firm: in Fastify 4, useSemicolonDelimiter may be on without being written.
  - ids: [GHSA-8p85-9qpw-fwgw, CVE-2026-2880]
    package: "@fastify/middie"
    kind: option
    trigger: Middleware is mounted on a path, and Fastify's router normalizes paths, as with ignoreDuplicateSlashes.
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"
        - way: fastify-normalizes-paths

  - ids: [GHSA-cxrg-g7r8-w69p, CVE-2026-22031]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn).
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  - ids: [GHSA-r5h5-r25j-5vhr, CVE-2026-132128]
    package: "@fastify/middie"
    kind: option
    trigger: "The server is built with caseSensitive: false, and middleware is mounted on a path; harm needs a k in that path."
    workaround: Authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"
        - way: fastify
          where: { option: [caseSensitive, routerOptions.caseSensitive], equals: false }

  - ids: [GHSA-56jq-34pf-p873, CVE-2026-132133]
    package: "@fastify/middie"
    kind: option
    trigger: "The server is built with ignoreDuplicateSlashes: true, and middleware is mounted on a path; harm needs a doubled slash in it."
    workaround: End no prefix with a slash, or authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"
        - way: fastify
          where: { option: [ignoreDuplicateSlashes, routerOptions.ignoreDuplicateSlashes], is: truthy }

  - ids: [GHSA-hfwp-44m5-9364, CVE-2026-132131]
    package: "@fastify/middie"
    kind: call
    trigger: fastify.use() is given an array of paths; harm needs one that ends in a slash once its prefix is added.
    workaround: Mount each path by itself, or authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
              where: { argument: 0, is: array }
            - method: forRoutes
              unsure: Nest chooses how this middleware is mounted.
            - use: "@bull-board/nestjs"
              unsure: This module applies the project's middleware to its own routes.
        - way: "@fastify/middie"

  - ids: [GHSA-4c7f-6888-3vrh, CVE-2026-135205]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path inside a plugin with a prefix, and that path or a route's does not start with a slash.
    workaround: Start every path with a slash.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
              where:
                all: [{ option: '[]', matches: '^[^/]' }, { prefix: true, matches: '[^/]' }]
            - way: nest-middleware
              unsure: Middleware is mounted on a path, and the paths of its routes are not followed.
        - way: "@fastify/middie"
