rules:
  - ids: [GHSA-x7hr-w5r2-h6wg, CVE-2024-53382]
    package: prismjs
    kind: always
    trigger: Prism runs in a page that also shows untrusted HTML.
