rules:
  - ids: [GHSA-xx4v-prfh-6cgc, CVE-2025-25289]
    package: "@octokit/request-error"
    kind: always
    trigger: A request fails. It does harm only if someone else chose its Authorization header.
    firm: true
