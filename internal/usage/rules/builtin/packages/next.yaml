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

  - ids: [GHSA-36qx-fr4f-26g5, CVE-2026-44573]
    package: next
    kind: option
    trigger: The app uses the Pages Router with i18n, and decides authorization in middleware.
    when:
      all:
        - file: next.config.*
          where: { option: i18n, is: truthy }
        - file: [middleware.*, proxy.*]

  - ids: [GHSA-8h8q-6873-q5fj, GHSA-q4gf-8mx6-v5v3, GHSA-h25m-26qc-wcjf, GHSA-mwv6-3258-q52c, GHSA-5j59-xgg2-r9c4,
      GHSA-9qr9-h5gf-34mp]
    package: next
    kind: other
    trigger: The app uses the App Router, whose server decodes requests for Server Functions.

  - ids: [GHSA-m99w-x7hq-7vfj, CVE-2026-64641, GHSA-955p-x3mx-jcvp, CVE-2026-64643]
    package: next
    kind: other
    trigger: The app uses the App Router, and has Server Actions or other Server Functions.

  - ids: [GHSA-4c39-4ccg-62r3, CVE-2026-64646]
    package: next
    kind: other
    trigger: The app has Server Actions that run in the Edge runtime.

  - ids: [GHSA-4633-3j49-mh5q, CVE-2026-64647, GHSA-68g3-v927-f742, CVE-2026-64648]
    package: next
    kind: other
    trigger: The server calls fetch with a request body, and lets Next cache the response.

  - ids: [GHSA-p9j2-gv94-2wf4, CVE-2026-64645]
    package: next
    kind: other
    trigger: A rewrite builds the host name of its destination from a part of the request.

  - ids: [GHSA-gx5p-jg67-6x7h, CVE-2026-44580]
    package: next
    kind: other
    trigger: A Script with the beforeInteractive strategy is given untrusted content.

  - ids: [GHSA-3g8h-86w9-wvmq, CVE-2026-44572]
    package: next
    kind: other
    trigger: Middleware answers with redirects, behind a cache that keeps them.

  - ids: [GHSA-h64f-5h5j-jqjh, CVE-2026-44577]
    package: next
    kind: other
    trigger: Next's own image optimizer serves local images, on a server of the app's own.
