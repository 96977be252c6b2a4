rules:
  - ids: [GHSA-3j8f-xvm3-ffx4, CVE-2022-0624]
    package: parse-path
    kind: always
    trigger: An address is parsed. It does harm only if the address is untrusted, and something is decided from its parts.
    firm: true
