rules:
  - ids: [GHSA-wjm9-696x-9549, CVE-2026-135264]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use() is given an array of paths that holds another array.
    workaround: Flatten the array, or authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where: { option: '*', is: array }
        - plugin: "@fastify/express"

  - ids: [GHSA-f9qf-hfc5-7xpj, CVE-2026-135279]
    package: "@fastify/express"
    kind: call
    trigger: >-
      fastify.use() mounts an Express router that has middleware on a path with a parameter, or is given an unanchored RegExp.
    workaround: Authenticate in a Fastify hook, mount on a fixed parent path, or forbid empty params by schema.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
              where: { option: '[]', is: regexp, not-matches: '^/\^' }
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-w877-hjcp-88rc, CVE-2026-133120]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn) or inside an Express router.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-f44m-4qwg-5587, CVE-2026-129504]
    package: "@fastify/express"
    kind: call
    trigger: >-
      fastify.use(path, fn) runs inside a plugin with a prefix, and the prefix ends in a slash or the path does not start with one.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where:
            any:
              - { prefix: true, matches: './$' }
              - all: [{ option: '[]', matches: '^[^/]' }, { prefix: true, matches: '[^/]' }]
        - plugin: "@fastify/express"

  - ids: [GHSA-84w6-xrf3-f8q8, CVE-2026-133867]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use() is given a RegExp inside a plugin whose prefix has a :parameter.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where:
            all: [{ option: '[]', is: regexp }, { prefix: true, matches: ':' }]
        - plugin: "@fastify/express"

  - ids: [GHSA-662w-h4p6-jq4p, CVE-2026-124626]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use(path, fn) is given a path with a parameter or a wildcard.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where: { any: [{ option: '[]', matches: '[:*]' }, { prefix: true, matches: '[:*]' }] }
        - plugin: "@fastify/express"

  - ids: [CVE-2026-129850, GHSA-f446-h93m-fvr5, CVE-2026-135280]
    package: "@fastify/express"
    kind: option
    trigger: "The server is built with caseSensitive: false, and middleware is mounted on a path."
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"
        - way: fastify
          where: { option: [caseSensitive, routerOptions.caseSensitive], equals: false }

  - ids: [GHSA-6h42-57hq-9746, CVE-2026-112362]
    package: "@fastify/express"
    kind: option
    trigger: "The server is built with ignoreDuplicateSlashes: true, and middleware is mounted on a path."
    workaround: Authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"
        - way: fastify
          where: { option: [ignoreDuplicateSlashes, routerOptions.ignoreDuplicateSlashes], is: truthy }

  - ids: [GHSA-hrwm-hgmj-7p9c, CVE-2026-33807]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a path, and a child plugin has a prefix that starts with that path.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"

  # Not firm: in Fastify 4, useSemicolonDelimiter may be on without being written.
  - ids: [GHSA-6hw5-45gm-fj88, CVE-2026-33808]
    package: "@fastify/express"
    kind: option
    trigger: Middleware is mounted on a path, and the server has ignoreDuplicateSlashes or useSemicolonDelimiter.
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"
        - way: fastify
          where:
            option: [ignoreDuplicateSlashes, useSemicolonDelimiter, routerOptions.ignoreDuplicateSlashes,
              routerOptions.useSemicolonDelimiter]
            is: truthy

  - ids: [GHSA-g6q3-96cp-5r5m, CVE-2026-22037]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn) or inside an Express router.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-x6w9-3qcm-vp2j, CVE-2026-135230]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a RegExp that has a dot in it.
    workaround: Mount on a string, or give the RegExp the s flag.
    when:
      all:
        - way: fastify-middleware
          where: { option: '[]', is: regexp, matches: '[^\\]\.' }
        - plugin: "@fastify/express"

  - ids: [GHSA-j373-fcw4-2ccv, CVE-2026-135270]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use(path, fn) is given a path that opens with an optional group, such as {/v1}/admin.
    workaround: Mount each spelling of the path by itself.
    when:
      all:
        - way: fastify-middleware
          where: { option: '[]', matches: '^\{' }
        - plugin: "@fastify/express"
