rules:
  - ids: [GHSA-5v7r-6r5c-r473, CVE-2026-31808]
    package: file-type
    kind: always
    trigger: file-type looks at an untrusted file. One that starts as ASF does can make it loop for ever.

  - ids: [GHSA-j47w-4g3g-c36v, CVE-2026-32630]
    package: file-type
    kind: always
    trigger: file-type looks at an untrusted file, and unpacks parts of one that starts as ZIP does.
