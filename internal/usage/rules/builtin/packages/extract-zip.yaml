rules:
  - ids: [GHSA-jmr9-qjv8-65gv, CVE-2026-56876]
    package: extract-zip
    kind: always
    trigger: An untrusted archive is unpacked, whose links may point out of the folder.
