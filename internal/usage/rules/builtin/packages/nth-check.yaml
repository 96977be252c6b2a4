rules:
  - ids: [GHSA-rp65-9cf3-cjxr, CVE-2021-3803]
    package: nth-check
    kind: always
    trigger: The formula of a selector such as :nth-child is parsed. It does harm only if the selector is untrusted.
    firm: true
