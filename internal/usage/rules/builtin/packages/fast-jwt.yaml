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

  - ids: [GHSA-8wpc-h4q6-8fxv, CVE-2026-107720]
    package: fast-jwt
    kind: option
    trigger: A verifier has a list of algorithms, and its key is empty or null.
    workaround: Refuse to start without a key.
    firm: true
    when:
      any:
        - call: fast-jwt:createVerifier
          where:
            all: [{ option: algorithms, is: truthy }, { option: key, is: falsy }]
        - way: fast-jwt-verifier
          where: { option: algorithms, is: truthy }
          unsure: The verifier has a list of algorithms, and its key is not followed.

  - ids: [GHSA-687g-22h4-j4w4, CVE-2026-107721]
    package: fast-jwt
    kind: option
    trigger: A verifier has a clockTolerance of Infinity.
    workaround: Give a finite number.
    firm: true
    when:
      way: fast-jwt-verifier
      where: { option: clockTolerance, above: 1.0e+300 }

  - ids: [GHSA-ww5h-9m49-7xx4, CVE-2026-107722]
    package: fast-jwt
    kind: other
    trigger: The verifier's public key has a comment or other text before its PEM header, and HS256 is not ruled out.
    workaround: List only asymmetric algorithms in the algorithms option.

  - ids: [GHSA-g3jj-5cmm-3hxx, CVE-2026-107724]
    package: fast-jwt
    kind: other
    trigger: The verifier's key is the JSON text of a public JWK or JWKS, and HS256 is not ruled out.
    workaround: Give the key as PEM, and list only asymmetric algorithms.

  - ids: [GHSA-5hjw-83fp-phq9, CVE-2026-107723]
    package: fast-jwt
    kind: call
    trigger: Tokens are verified with fast-jwt; harm needs an issuer that can be made to sign an array.
    workaround: Name the claims that you rely on in requiredClaims.
    firm: true
    when:
      any:
        - call: fast-jwt:createVerifier
        - plugin: "@fastify/jwt"
          through: "@fastify/jwt"
