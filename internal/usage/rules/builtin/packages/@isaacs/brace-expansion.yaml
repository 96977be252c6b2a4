rules:
  - ids: [GHSA-7h2j-956f-4vf2, CVE-2026-25547]
    package: "@isaacs/brace-expansion"
    kind: always
    trigger: An untrusted pattern has its braces expanded, directly or by minimatch.
    firm: true
