rules:
  - ids: [GHSA-j9fq-vwqv-2fm2, CVE-2022-2900, GHSA-pqw5-jmp5-px4v, CVE-2022-3224, GHSA-7f3x-x4pr-wqhj, CVE-2022-2216,
      GHSA-4p35-cfcx-8653, CVE-2022-0722, GHSA-jpp7-7chh-cf67, CVE-2022-2218, GHSA-q6wq-5p59-983w, CVE-2022-2217]
    package: parse-url
    kind: always
    trigger: An address is parsed. It does harm only if the address is untrusted, and something is decided from its parts.
    firm: true
