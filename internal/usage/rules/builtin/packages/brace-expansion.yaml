rules:
  - ids: [GHSA-rgw5-rvv9-x895, CVE-2026-69152, GHSA-mh99-v99m-4gvg, CVE-2026-14257, GHSA-3jxr-9vmj-r5cp, CVE-2026-13149,
      GHSA-f886-m6hf-6m8v, CVE-2026-33750, GHSA-v6h2-p8h4-qcjw, CVE-2025-5889, GHSA-jxxr-4gwj-5jf2, CVE-2026-45149]
    package: brace-expansion
    kind: call
    trigger: >-
      An untrusted pattern has its braces expanded, directly or by minimatch or glob. The names that it is matched against do
      not count.
    workaround: Accept no patterns from users, or refuse those with braces.
    firm: true
    when:
      any:
        - call: [brace-expansion, brace-expansion:expand]
          where: { argument: 0, is: dynamic }
        - way: minimatch-braces
