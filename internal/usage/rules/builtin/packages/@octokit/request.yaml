rules:
  - ids: [GHSA-rmvr-2pp2-xj38, CVE-2025-25290]
    package: "@octokit/request"
    kind: always
    trigger: A request is sent to a server that may answer with a crafted Link header.
    firm: true
