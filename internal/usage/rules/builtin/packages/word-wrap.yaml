rules:
  - ids: [GHSA-j8xg-fqg3-53r7, CVE-2023-26115]
    package: word-wrap
    kind: always
    trigger: Text is wrapped. It does harm only if the text is long and untrusted.
    firm: true
