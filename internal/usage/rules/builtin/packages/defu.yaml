rules:
  - ids: [GHSA-737v-mqg7-c878, CVE-2026-35209]
    package: defu
    kind: always
    trigger: defu merges an untrusted object with defaults.
    firm: true
