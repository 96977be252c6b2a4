rules:
  - ids: [GHSA-vg6x-rcgg-rjx6, CVE-2025-24010]
    package: vite
    kind: other
    trigger: The Vite development server is run, even on localhost alone.
