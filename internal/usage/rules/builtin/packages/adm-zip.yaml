rules:
  - ids: [GHSA-xcpc-8h2w-3j85, CVE-2026-39244]
    package: adm-zip
    kind: always
    trigger: An untrusted archive is read, which may claim any size for an entry.
