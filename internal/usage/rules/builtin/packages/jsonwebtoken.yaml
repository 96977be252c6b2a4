rules:
  - ids: [GHSA-qwph-4952-7xr6, CVE-2022-23540]
    package: jsonwebtoken
    kind: call
    trigger: verify is called with no algorithms, and with a key that may be empty.
    firm: true
    when:
      any:
        - call: jsonwebtoken:verify
          options: 2
          where:
            all:
              - { option: algorithms, is: falsy }
              - { argument: 1, is: [falsy, dynamic, function] }
        - way: jsonwebtoken-wrapper
          unsure: Another package calls verify for the app, and what it passes is not followed.

  - ids: [GHSA-hjrf-2m68-5959, CVE-2022-23541]
    package: jsonwebtoken
    kind: call
    trigger: verify is given a function as its key, which serves both symmetric and asymmetric keys.
    firm: true
    when:
      any:
        - call: jsonwebtoken:verify
          where: { argument: 1, is: function }
        - call: passport-jwt:Strategy
          where: { option: secretOrKeyProvider, is: truthy }
          unsure: passport-jwt is given a function that picks the key.
          through: passport-jwt
        - use: [koa-jwt, express-jwt, "@nestjs/jwt"]
          unsure: Another package calls verify for the app, and what it passes is not followed.
          through: [koa-jwt, express-jwt, "@nestjs/jwt"]

  - ids: [GHSA-8cf7-32gw-wr33, CVE-2022-23539]
    package: jsonwebtoken
    kind: other
    trigger: An asymmetric key is paired with an algorithm that is made for another key type or curve.
