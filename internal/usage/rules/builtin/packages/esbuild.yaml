rules:
  - ids: [GHSA-67mh-4wv8-2f99]
    package: esbuild
    kind: call
    trigger: esbuild's own development server is started, from code or a command. Bundling alone does not count.
    firm: true
    when:
      way: esbuild-server

  - ids: [GHSA-gv7w-rqvm-qjhr]
    package: esbuild
    kind: import
    trigger: esbuild's module for Deno downloads its binary. That module is on deno.land, and is no part of the npm package.
    firm: true
    when:
      command: 'deno\.land/x/esbuild'
      says: runs esbuild's module for Deno

  - ids: [GHSA-g7r4-m6w7-qqqr]
    package: esbuild
    kind: call
    trigger: esbuild's own development server is started on Windows. Bundling alone does not count.
    firm: true
    when:
      way: esbuild-server
