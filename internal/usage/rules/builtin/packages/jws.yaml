rules:
  - ids: [GHSA-869p-cjfg-cm3x, CVE-2025-65945]
    package: jws
    kind: call
    trigger: >-
      jws's createVerify checks an HMAC with a secret that is looked up from the token. Its verify, which jsonwebtoken uses,
      does not count.
    firm: true
    when:
      use: jws:createVerify|VerifyStream
