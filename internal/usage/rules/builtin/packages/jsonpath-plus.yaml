rules:
  - ids: [GHSA-pppg-cpfq-h7wr, CVE-2024-21534]
    package: jsonpath-plus
    kind: always
    trigger: An untrusted path is evaluated, whose filters run as code.
    firm: true
