rules:
  - ids: [GHSA-6g6m-m6h5-w9gf, CVE-2020-15084]
    package: express-jwt
    kind: option
    trigger: express-jwt is built without algorithms, and its secret comes from a provider such as jwks-rsa.
    workaround: List the algorithms.
    firm: true
    when:
      call: express-jwt
      where:
        all:
          - { option: algorithms, is: falsy }
          - any: [{ option: secret, is: function }, { option: secret, from: jwks-rsa }]
