rules:
  # Not firm: the option is often given by hand, which leaves no trace in the project.
  - ids: [GHSA-9crc-q9x8-hgqq, CVE-2025-24964, GHSA-5xrq-8626-4rwp, CVE-2026-47429]
    package: vitest
    kind: option
    trigger: Vitest runs with its api option, which its UI and its browser mode switch on.
    when:
      any:
        - command: '\bvitest\b.* --(api|ui|browser)'
          says: runs Vitest with its server
        - call: [vitest:defineConfig|defineProject, vite:defineConfig]
          where: { option: [test.api, test.ui, test.browser.enabled], is: truthy }
