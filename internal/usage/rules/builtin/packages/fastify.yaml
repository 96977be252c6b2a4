rules:
  - ids: [GHSA-3qgw-9275-xf8w, CVE-2026-120216]
    package: fastify
    kind: option
    trigger: handlerTimeout is above 0, on the server or on a route.
    workaround: Keep handlerTimeout at 0.
    firm: true
    when:
      any: [{ way: fastify }, { way: fastify-route }]
      where: { option: handlerTimeout, above: 0 }

  - ids: [GHSA-389g-gv7q-r4x8, CVE-2026-107832]
    package: fastify
    kind: option
    trigger: A route's schema.headers has propertyNames whose enum or const spells a header with a capital letter.
    workaround: Write header names in lower case.
    firm: true
    when:
      any:
        - way: fastify-route
          where: { option: [schema.headers.propertyNames.enum.*, schema.headers.propertyNames.const], matches: '[A-Z]' }
        - way: fastify-route
          where:
            option: [schema.headers.$ref, schema.headers.allOf, schema.headers.anyOf, schema.headers.oneOf,
              schema.headers.propertyNames.not]
            is: present
          unsure: The schema of the headers is built from others, which are not followed.

  - ids: [GHSA-p68q-wchp-6fh7, CVE-2026-76169]
    package: fastify
    kind: call
    trigger: setNotFoundHandler is called inside a plugin, and the handler relies on a hook for access control.
    firm: true
    when:
      any:
        - method: setNotFoundHandler
          where: { option: [preHandler, preValidation], is: present }
        - method: setNotFoundHandler
          unsure: The handler may rely on a hook of its plugin.
          through: [fastify-cli, "@nestjs/platform-fastify"]

  - ids: [GHSA-hwr6-493r-vm6h, CVE-2026-84469]
    package: fastify
    kind: option
    trigger: A route's schema for the body, query, params or headers is the boolean false.
    firm: true
    when:
      way: fastify-route
      where: { option: [schema.body, schema.querystring, schema.query, schema.params, schema.headers], equals: false }

  - ids: [GHSA-9q9j-q6p8-xq58, CVE-2026-84428]
    package: fastify
    kind: option
    trigger: A route's schema.headers uses dependencies with a header name that has a capital letter.
    firm: true
    when:
      any:
        - way: fastify-route
          where: { option: schema.headers.dependencies.*.*, matches: '[A-Z]' }
        - way: fastify-route
          where:
            option: [schema.headers.dependencies, schema.headers.$ref, schema.headers.allOf, schema.headers.anyOf, schema.headers.oneOf]
            is: present
          unsure: The schema of the headers has parts whose names are not examined.

  - ids: [GHSA-667r-xxjv-c9mm, CVE-2026-84504]
    package: fastify
    kind: option
    trigger: "A route's request schema is asynchronous, by $async: true."
    firm: true
    when:
      way: fastify-route
      where:
        option: [schema.body.$async, schema.body.content.*.schema.$async, schema.querystring.$async, schema.query.$async,
          schema.params.$async,
          schema.headers.$async]
        is: truthy

  - ids: [GHSA-4mh8-r7rc-xpvc, CVE-2026-92081]
    package: fastify
    kind: call
    trigger: "reply.trailer() is called, and the server is built with http2: true."
    workaround: Set no trailers on HTTP/2 routes.
    firm: true
    when:
      all:
        - method: trailer
        - way: fastify
          where: { option: http2, is: truthy }

  - ids: [GHSA-w2qp-rph6-63g4, CVE-2026-18504]
    package: fastify
    kind: option
    trigger: A route's schema.body has a primitive type, such as integer, and Ajv coerces types, as it does by default.
    firm: true
    when:
      any:
        - way: fastify-route
          where: { option: ['schema.body.type.[]', 'schema.body.content.*.schema.type.[]'], equals: [string, number, integer,
            boolean, 'null'] }
        - way: fastify-route
          where: { option: [schema.body.$ref, schema.body.allOf, schema.body.anyOf, schema.body.oneOf], is: present }
          unsure: The schema of the body is built from others, which are not followed.

  - ids: [GHSA-3m5p-2c4r-xxw2, CVE-2026-16732]
    package: fastify
    kind: option
    trigger: trustProxy is a number of hops.
    workaround: Give addresses, CIDR ranges or a function, and keep the origin unreachable except through the proxy.
    firm: true
    when:
      any:
        - way: fastify
          where: { option: trustProxy, above: 0 }
        - command: '(?i)(--trust-?proxy-?hop|FASTIFY_TRUST_PROXY_HOP)["'',:= ]+[1-9]'
          says: gives fastify-cli a number of hops to trust
        - command: '(?i)--trust-?proxy-?hop|FASTIFY_TRUST_PROXY_HOP'
          unsure: fastify-cli is given a number of hops from outside the code.

  - ids: [GHSA-247c-9743-5963, CVE-2026-33806]
    package: fastify
    kind: option
    trigger: A route has one schema for each content type, in schema.body.content.
    firm: true
    when:
      way: fastify-route
      where: { option: schema.body.content, is: truthy }

  - ids: [GHSA-444r-cwp2-x5xf, CVE-2026-3635]
    package: fastify
    kind: option
    trigger: trustProxy is an address, a list, a number or a function, and not simply true.
    firm: true
    when:
      any:
        - way: fastify
          where: { option: trustProxy, is: truthy, is-not: boolean }
        - command: '(?i)(--trust-?proxy-?|FASTIFY_TRUST_PROXY_)(hop|ips)'
          says: tells fastify-cli which proxies to trust

  - ids: [GHSA-mrq3-vjjr-p77c, CVE-2026-25224]
    package: fastify
    kind: call
    trigger: A handler sends or returns a web ReadableStream, or a Response with such a body.
    firm: true
    when:
      any:
        - method: send
          on: fastify
          where: { argument: 0, from: [ReadableStream, Response, fetch] }
          if: { way: fastify }
        # What handlers return is not followed.
        - way: fastify
          unsure: A handler may return a web stream, and what handlers return is not followed.

  - ids: [GHSA-jx2c-rxcm-jvmq, CVE-2026-25223]
    package: fastify
    kind: option
    trigger: A route has one schema for each content type, in schema.body.content.
    firm: true
    when:
      way: fastify-route
      where: { option: schema.body.content, is: truthy }

  - ids: [GHSA-3fjj-p79j-c9hh, CVE-2022-41919]
    package: fastify
    kind: always
    trigger: A JSON route relies on the CORS preflight to stop cross-site requests.
    workaround: Add CSRF protection.
    firm: true

  - ids: [GHSA-455w-c45v-86rg, CVE-2022-39288]
    package: fastify
    kind: always
    trigger: Any server that takes request bodies is exposed.
    workaround: Refuse the bad content types before parsing.
    firm: true

  - ids: [GHSA-xw5p-hw6r-2j98, CVE-2020-8192]
    package: fastify
    kind: option
    trigger: Validation runs with Ajv's allErrors on.
    when:
      way: fastify
      where: { option: ajv.customOptions.allErrors, is: truthy }

  - ids: [GHSA-mg2h-6x62-wpwc, CVE-2025-32442]
    package: fastify
    kind: option
    trigger: A route has one schema for each content type, in schema.body.content.
    firm: true
    when:
      way: fastify-route
      where: { option: schema.body.content, is: truthy }

  - ids: [GHSA-573f-x89g-hqp9, CVE-2026-3419]
    package: fastify
    kind: always
    trigger: >-
      Any server that takes request bodies accepts a malformed Content-Type; parsers that are chosen by a RegExp suffer most.
    firm: true
