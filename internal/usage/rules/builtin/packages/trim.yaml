rules:
  - ids: [GHSA-w5p7-h5w8-2hfq, CVE-2020-7753]
    package: trim
    kind: always
    trigger: Text is trimmed. It does harm only if the text is long and untrusted.
    firm: true
