rules:
  - ids: [GHSA-896r-f27r-55mw, CVE-2021-3918]
    package: json-schema
    kind: always
    trigger: An untrusted object is validated against an untrusted schema.
    firm: true
