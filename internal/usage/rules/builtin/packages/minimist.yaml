rules:
  - ids: [GHSA-xvch-5gv4-984h, CVE-2021-44906]
    package: minimist
    kind: always
    trigger: Arguments are parsed. It does harm only if someone else chooses their names.
    firm: true
