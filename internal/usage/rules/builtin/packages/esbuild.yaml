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
