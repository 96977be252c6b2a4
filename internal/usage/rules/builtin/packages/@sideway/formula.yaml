rules:
  - ids: [GHSA-c2jc-4fpr-4vhg, CVE-2023-25166]
    package: "@sideway/formula"
    kind: always
    trigger: A formula is parsed, as joi does for expressions and messages. It does harm only if the formula is untrusted.
    firm: true
