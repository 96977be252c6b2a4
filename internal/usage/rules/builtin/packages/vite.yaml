rules:
  - ids: [GHSA-vg6x-rcgg-rjx6, CVE-2025-24010]
    package: vite
    kind: other
    trigger: The Vite development server is run, even on localhost alone.

  # Not firm: --host is often given by hand, and a server in middleware mode listens wherever the app does.
  - ids: [GHSA-fx2h-pf6j-xcff, CVE-2026-53571, GHSA-4w7w-66w2-5vf9, CVE-2026-39365, GHSA-356w-63v5-8wf4, CVE-2025-32395,
      GHSA-4r4m-qw57-chr8, CVE-2025-31125, GHSA-859w-5945-r5v3, CVE-2025-46565, GHSA-93m4-6634-74q7, CVE-2025-62522,
      GHSA-x574-m823-4x7w, CVE-2025-30208, GHSA-xcj6-pq6g-qj4x, CVE-2025-31486, GHSA-g4jq-h2w9-997c, CVE-2025-58751,
      GHSA-jqfw-vq24-v9c3, CVE-2025-58752, GHSA-p9ff-h696-f583, CVE-2026-39363, GHSA-8jhw-289h-jh2g, CVE-2024-31207,
      GHSA-9cwx-2883-4wfx, CVE-2024-45811, GHSA-c24v-8rfc-w8vw, CVE-2024-23331]
    package: vite
    kind: option
    trigger: Vite's development server listens on the network, through --host or server.host.
    workaround: Let the development server listen on localhost alone.
    when:
      any:
        - command: '\b(vite|astro|nuxt|nuxi|remix|react-router|vitepress)( dev| serve)?( -\S+( [^-&|; ]\S*)?)* --host\b'
          says: opens the development server to the network
        - file: vite.config.*
          where: { option: server.host, is: truthy, not-equals: [localhost, 127.0.0.1, "::1"] }
        - call: vite:defineConfig|createServer
          where: { option: server.host, is: truthy, not-equals: [localhost, 127.0.0.1, "::1"] }

  - ids: [GHSA-c27g-q93r-2cwf, CVE-2024-52011]
    package: vite
    kind: other
    trigger: Vite's development server is run on Windows, where a web page can make it open an editor on a crafted file name.

  # Not firm: library mode and plugins pick these formats by themselves.
  - ids: [GHSA-64vr-g452-qvp3, CVE-2024-45812]
    package: vite
    kind: option
    trigger: Vite builds a script in the cjs, iife or umd format, for a page that shows untrusted HTML.
    when:
      any:
        - file: vite.config.*
          where: { option: ["build.lib.formats.[]", "build.rollupOptions.output.[].format"], equals: [cjs, iife, umd] }
        - call: vite:defineConfig|build
          where: { option: ["build.lib.formats.[]", "build.rollupOptions.output.[].format"], equals: [cjs, iife, umd] }
