rules:
  # Not firm: frameworks keep webpack's settings in files of their own.
  - ids: [GHSA-38r7-794h-5758, CVE-2025-68157, GHSA-8fgc-7cc6-rx7x, CVE-2025-68458]
    package: webpack
    kind: option
    trigger: webpack fetches modules over HTTP, through experiments.buildHttp.
    when:
      any:
        - file: webpack.*
          where: { option: "[].experiments.buildHttp", is: truthy }
        - call: webpack
          where: { option: "[].experiments.buildHttp", is: truthy }
        - use: webpack:experiments.schemes.HttpUriPlugin

  - ids: [GHSA-hc6q-2mpp-qw7j, CVE-2023-28154]
    package: webpack
    kind: other
    trigger: webpack builds untrusted source, whose magic comments it evaluates.

  - ids: [GHSA-4vvj-4cpr-p986, CVE-2024-43788]
    package: webpack
    kind: other
    trigger: A bundle whose output.publicPath is auto, as it is by default, runs in a page that also shows untrusted HTML.
