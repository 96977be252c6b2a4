rules:
  - ids: [GHSA-952p-6rrq-rcjv, CVE-2024-4067]
    package: micromatch
    kind: call
    trigger: micromatch's braces is given an untrusted pattern.
    when:
      call: micromatch:braces|braceExpand
      where: { argument: 0, is: dynamic }
