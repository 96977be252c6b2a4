rules:
  - ids: [GHSA-7gfh-x38p-prh3, CVE-2026-73649]
    package: velocityjs
    kind: always
    trigger: A template is rendered. It does harm only if someone else wrote the template.
    firm: true
