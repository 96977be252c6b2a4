rules:
  - ids: [GHSA-529q-4j3p-7c5r, CVE-2025-3193]
    package: algoliasearch-helper
    kind: always
    trigger: A search is given parameters that a user chose.
    firm: true
