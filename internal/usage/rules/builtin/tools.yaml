# Build tools and frameworks.

rules:
  - ids: [GHSA-67mh-4wv8-2f99]
    package: esbuild
    kind: call
    trigger: esbuild's own development server is started, from code or a command. Bundling alone does not count.
    firm: true
    when:
      any:
        - use: [esbuild:serve, esbuild:context().serve]
        - command: '\besbuild\b.* --serve'
          says: starts esbuild's server

  - ids: [GHSA-vg6x-rcgg-rjx6, CVE-2025-24010]
    package: vite
    kind: other
    trigger: The Vite development server is run, even on localhost alone.

  # Not firm: the option is often given by hand, which leaves no trace in the project.
  - ids: [GHSA-9crc-q9x8-hgqq, CVE-2025-24964]
    package: vitest
    kind: option
    trigger: Vitest runs with its api option, which its UI and its browser mode switch on.
    when:
      any:
        - command: '\bvitest\b.* --(api|ui|browser)'
          says: runs Vitest with its server
        - call: [vitest:defineConfig|defineProject, vite:defineConfig]
          where: { option: [test.api, test.ui, test.browser.enabled], is: truthy }

  - ids: [GHSA-7gfc-8cq8-jh5f, CVE-2024-51479]
    package: next
    kind: other
    trigger: Authorization is decided in Next middleware, from the path name.

  - ids: [GHSA-7m27-7ghc-44w9, CVE-2024-56332]
    package: next
    kind: other
    trigger: The app has Server Actions.

  - ids: [GHSA-g77x-44xx-532m, CVE-2024-47831]
    package: next
    kind: option
    trigger: >-
      next.config sets none of images.unoptimized, images.loader and images.loaderFile, so that Next optimizes images itself.
    workaround: Set images.unoptimized, images.loader or images.loaderFile.
    firm: true
    when:
      file: next.config.*
      or-absent: true
      says: leaves Next's own image optimizer on
      where:
        all:
          - { option: images.unoptimized, not-equals: true }
          - { option: images.loaderFile, is: falsy }
          - any: [{ option: images.loader, is: missing }, { option: images.loader, equals: default }]

  - ids: [GHSA-f82v-jwr5-mffw, CVE-2025-29927]
    package: next
    kind: other
    trigger: Authorization is decided in Next middleware.
