rules:
  # Not firm: this is mostly run by hand.
  - ids: [GHSA-7mvr-c777-76hp, CVE-2025-59288]
    package: playwright
    kind: call
    trigger: Playwright installs a branded browser, such as Chrome or Edge, on macOS.
    when:
      command: '\bplaywright install\b.* (chrome|msedge)'
