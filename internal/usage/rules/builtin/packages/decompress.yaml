rules:
  - ids: [GHSA-mp2f-45pm-3cg9, CVE-2026-53486, GHSA-h39j-r5qq-r9mm, CVE-2026-10732, GHSA-jwp9-9v96-94mx, CVE-2026-39243]
    package: decompress
    kind: always
    trigger: An untrusted archive is unpacked.
