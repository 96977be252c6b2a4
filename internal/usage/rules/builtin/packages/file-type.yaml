rules:
  - ids: [GHSA-5v7r-6r5c-r473, CVE-2026-31808]
    package: file-type
    kind: always
    trigger: file-type looks at an untrusted file. One that starts as ASF does can make it loop for ever.
    firm: true
