rules:
  - ids: [GHSA-23c5-xmqv-rm74, CVE-2026-27904, GHSA-7r86-cg39-jmmj, CVE-2026-27903, GHSA-3ppc-4f35-3m26, CVE-2026-26996,
      GHSA-f8q6-p94x-37v3, CVE-2022-3517]
    package: minimatch
    kind: call
    trigger: A glob pattern is not a constant, or has a run of stars, a repeated group or three globstars.
    firm: true
    when:
      any:
        - call: [minimatch, "minimatch:match"]
          where:
            argument: 1
            any: [{ is: dynamic-text }, { matches: '\*\*\*|[*+]\(|(\*\*.*){3}' }]
        - call: minimatch:Minimatch|filter|makeRe|braceExpand
          where:
            argument: 0
            any: [{ is: dynamic }, { matches: '\*\*\*|[*+]\(|(\*\*.*){3}' }]
        - use: minimatch:defaults|AST
          unsure: The patterns that reach minimatch this way are not followed.
        - way: glob-pattern
