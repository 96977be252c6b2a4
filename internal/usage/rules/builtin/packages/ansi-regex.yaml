rules:
  - ids: [GHSA-93q8-gq69-wqmw, CVE-2021-3807]
    package: ansi-regex
    kind: always
    trigger: Escape codes are looked for in untrusted text, as strip-ansi does.
    firm: true
