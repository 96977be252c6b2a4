rules:
  - ids: [GHSA-rc47-6667-2j5j, CVE-2022-25881]
    package: http-cache-semantics
    kind: always
    trigger: A cache policy is worked out from untrusted Cache-Control headers.
    firm: true
