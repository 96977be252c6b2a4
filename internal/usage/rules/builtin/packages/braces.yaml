rules:
  - ids: [GHSA-grv7-fg5c-xmjg, CVE-2024-4068]
    package: braces
    kind: call
    trigger: braces is given an untrusted pattern. micromatch calls it only from braces, braceExpand and parse.
    workaround: Limit the length of patterns.
    firm: true
    when:
      any:
        - call: [braces, braces:parse|stringify|compile|expand|create]
          where: { argument: 0, option: "[]", is: dynamic }
        - call: micromatch:braces|braceExpand|parse
          where: { argument: 0, option: "[]", is: dynamic }
          through: micromatch
