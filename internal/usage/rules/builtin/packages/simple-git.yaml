rules:
  - ids: [GHSA-r275-fr43-pm7q, CVE-2026-28292]
    package: simple-git
    kind: call
    trigger: git is given options or arguments that are not constants.
    when:
      call: ["simple-git:**.clone|fetch|pull|push|raw|listRemote"]
      where:
        any: [{ argument: 0, option: "[]", is: dynamic }, { argument: 1, option: "[]", is: dynamic }, { argument: 2, option: "[]", is: dynamic }]
