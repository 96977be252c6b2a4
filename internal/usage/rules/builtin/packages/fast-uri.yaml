rules:
  - ids: [GHSA-7p8r-x3mc-p8w7, CVE-2026-18446]
    package: fast-uri
    kind: call
    trigger: fast-uri finds the host of an untrusted URL that Node then fetches.
    when:
      call: fast-uri:parse|resolve|normalize|equal
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-4c8g-83qw-93j6, CVE-2026-13676]
    package: fast-uri
    kind: call
    trigger: fast-uri checks the host of an untrusted URL that Node then fetches.
    when:
      call: fast-uri:parse|resolve|normalize|equal
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-v39h-62p7-jpjc, CVE-2026-6322]
    package: fast-uri
    kind: call
    trigger: fast-uri normalizes an untrusted URL before its host is checked.
    when:
      call: fast-uri:normalize
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-q3j6-qgpj-74h6, CVE-2026-6321]
    package: fast-uri
    kind: call
    trigger: fast-uri normalizes or compares an untrusted URL before its path is checked.
    when:
      call: fast-uri:normalize|equal
      where: { argument: 0, is: dynamic }
