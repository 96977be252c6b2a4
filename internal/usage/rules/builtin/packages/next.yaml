rules:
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
