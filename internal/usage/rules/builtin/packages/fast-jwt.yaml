rules:
  - ids: [GHSA-x937-hj6v-793p, CVE-2026-107719]
    package: fast-jwt
    kind: option
    trigger: createVerifier is given the cache option.
    when:
      call: fast-jwt:createVerifier
      where: { option: cache, is: truthy }

  - ids: [GHSA-c2ff-88x2-x9pg, CVE-2023-48223]
    package: fast-jwt
    kind: other
    trigger: The verifier's public key is a PEM of the type RSA PUBLIC KEY.

  - ids: [GHSA-gmvf-9v4p-v8jc, CVE-2026-44351]
    package: fast-jwt
    kind: option
    trigger: createVerifier is given a function as its key, which may return an empty string.
    firm: true
    when:
      call: fast-jwt:createVerifier
      where: { option: key, is: function }

  - ids: [GHSA-cjw9-ghj4-fwxf, CVE-2026-35041]
    package: fast-jwt
    kind: option
    trigger: >-
      A verifier has a RegExp in allowedAud, allowedIss, allowedSub, allowedJti or allowedNonce; harm needs one that backtracks.
    workaround: Give strings.
    firm: true
    when:
      way: fast-jwt-verifier
      where:
        option: ['allowedAud.[]', 'allowedIss.[]', 'allowedSub.[]', 'allowedJti.[]', 'allowedNonce.[]']
        is: regexp

  - ids: [GHSA-3j8v-cgw4-2g6q, CVE-2026-35040]
    package: fast-jwt
    kind: option
    trigger: A verifier has a RegExp with the g or y flag in allowedAud, allowedIss, allowedSub, allowedJti or allowedNonce.
    workaround: Drop the flag.
    firm: true
    when:
      way: fast-jwt-verifier
      where:
        option: ['allowedAud.[]', 'allowedIss.[]', 'allowedSub.[]', 'allowedJti.[]', 'allowedNonce.[]']
        is: regexp
        matches: '/[a-z]*[gy][a-z]*$'

  - ids: [GHSA-hm7r-c7qw-ghp6, CVE-2026-35042]
    package: fast-jwt
    kind: call
    trigger: Tokens are verified with fast-jwt, which accepts a crit header that it does not understand.
    firm: true
    when:
      any:
        - call: fast-jwt:createVerifier
        - plugin: "@fastify/jwt"
          through: "@fastify/jwt"

  - ids: [GHSA-mvf2-f6gm-w987, CVE-2026-34950]
    package: fast-jwt
    kind: other
    trigger: The verifier's RSA public key starts with white space.
