rules:
  - ids: [GHSA-4x5r-pxfx-6jf8, CVE-2026-49356]
    package: "@babel/core"
    kind: call
    trigger: Babel compiles untrusted code, whose sourceMappingURL comment can name any file. Parsing alone does not count.
    workaround: Set inputSourceMap to false.
    firm: true
    when:
      use:
        - "@babel/core:transform|transformSync|transformAsync|transformFile|transformFileSync|transformFileAsync"
        - "@babel/core:transformFromAst|transformFromAstSync|transformFromAstAsync|transformation|normalizeFile"
