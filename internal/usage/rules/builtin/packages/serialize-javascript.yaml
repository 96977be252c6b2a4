rules:
  - ids: [GHSA-5c6j-r48x-rmvq, GHSA-qj8w-gfj5-8c6v, CVE-2026-34043, GHSA-76p7-773f-r4q5, CVE-2024-11831]
    package: serialize-javascript
    kind: always
    trigger: A value is serialized. It does harm only if someone else can shape the objects in it.
    firm: true
