rules:
  - ids: [GHSA-j4cx-787j-xjqg, CVE-2026-18500]
    package: "@fastify/jwt"
    kind: call
    trigger: request.jwtVerify() is given options with key or verify.key.
    firm: true
    when:
      any:
        - method: [jwtVerify, "*JwtVerify"]
          where: { option: [key, verify.key], is: present }
        - plugin: "@fastify/jwt"
          where: { option: jwtVerify, is: truthy }
          unsure: The plugin gives jwtVerify another name, which is not followed.

  - ids: [GHSA-f5gh-84pj-v2pg, CVE-2026-110024]
    package: "@fastify/jwt"
    kind: call
    trigger: fastify.jwt.sign() or verify() is given options, while the plugin has sign or verify options of its own.
    workaround: Repeat expiresIn and maxAge in each call that has options.
    firm: true
    when:
      all:
        - method: [sign, verify]
          on: fastify
          where: { argument: 1, is: object }
        - plugin: "@fastify/jwt"
          where: { option: [sign, verify], is: truthy }

  - ids: [GHSA-9x4w-r9p5-5h7m, CVE-2026-107275]
    package: "@fastify/jwt"
    kind: option
    trigger: expiresIn, notBefore or maxAge is text that is not one number and one unit, such as "1h 30m" or "1 month".
    workaround: Give a number of seconds.
    when:
      way: fastify-jwt-options
      where:
        option: [expiresIn, notBefore, maxAge, sign.expiresIn, sign.notBefore, verify.maxAge]
        is: string
        not-matches: '(?i)^-?[\d.]+ *(ms|[smhdwy]|(msec|sec|min|hr|wk|yr|millisecond|second|minute|hour|day|week|year)s?)?$'
