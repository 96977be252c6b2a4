rules:
  - ids: [GHSA-h5c3-5r3r-rr8q, CVE-2025-25288]
    package: "@octokit/plugin-paginate-rest"
    kind: always
    trigger: Pages are fetched from a server that may answer with a crafted Link header.
    firm: true
