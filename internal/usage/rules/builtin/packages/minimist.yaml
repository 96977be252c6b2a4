rules:
  - ids: [GHSA-xvch-5gv4-984h, CVE-2021-44906, GHSA-vh95-rmgr-6w4m, CVE-2020-7598]
    package: minimist
    kind: always
    trigger: Arguments are parsed. It does harm only if someone else chooses their names.
    firm: true
