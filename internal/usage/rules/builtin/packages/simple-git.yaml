rules:
  - ids: [GHSA-r275-fr43-pm7q, CVE-2026-28292, GHSA-9w5j-4mwv-2wj8, CVE-2022-25860, GHSA-28xr-mwxg-3qc8, CVE-2022-24066,
      GHSA-3f95-r44v-8mrg, CVE-2022-24433, GHSA-9p95-fxvg-qgq2, CVE-2022-25912, GHSA-jcxm-m3jx-f287, CVE-2026-28291]
    package: simple-git
    kind: call
    trigger: git is given options or arguments that are not constants.
    when:
      call: ["simple-git:**.clone|fetch|pull|push|raw|listRemote"]
      where:
        any: [{ argument: 0, option: "[]", is: dynamic }, { argument: 1, option: "[]", is: dynamic }, { argument: 2, option: "[]", is: dynamic }]
