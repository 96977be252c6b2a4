rules:
  - ids: [GHSA-fv7c-fp4j-7gwp, CVE-2026-44728]
    package: "@babel/plugin-transform-modules-systemjs"
    kind: import
    trigger: Babel compiles untrusted code to SystemJS modules.
    when:
      use: "@babel/plugin-transform-modules-systemjs"
