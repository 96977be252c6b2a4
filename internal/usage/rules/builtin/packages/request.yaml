rules:
  - ids: [GHSA-p8p7-x288-28g6, CVE-2023-28155]
    package: request
    kind: always
    trigger: >-
      A request follows redirects, as it does by default. It does harm only where an agent is meant to limit the hosts that it
      reaches.
    firm: true
