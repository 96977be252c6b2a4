rules:
  - ids: [GHSA-mw96-cpmx-2vgc, CVE-2026-27606]
    package: rollup
    kind: other
    trigger: Someone else can choose the names of inputs, chunks or emitted files, as an untrusted plugin can.

  # Not firm: other tools pick the format for it.
  - ids: [GHSA-gcx4-mw62-g8wm, CVE-2024-47068]
    package: rollup
    kind: option
    trigger: Rollup builds a script in the cjs, iife or umd format, for a page that shows untrusted HTML.
    when:
      any:
        - file: rollup.config.*
          where: { option: "[].output.[].format", equals: [cjs, commonjs, iife, umd] }
        - command: '\brollup\b.* (-f|--format)[ =](cjs|commonjs|iife|umd)\b'
