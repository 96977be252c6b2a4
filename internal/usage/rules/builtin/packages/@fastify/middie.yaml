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
