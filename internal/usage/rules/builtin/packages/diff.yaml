rules:
  - ids: [GHSA-73rr-hh4g-fpgx, CVE-2026-24001]
    package: diff
    kind: call
    trigger: An untrusted patch is parsed or applied. Comparing texts does not count.
    firm: true
    when:
      use: diff:parsePatch|applyPatch|applyPatches|merge
