rules:
  - ids: [GHSA-8cj5-5rvv-wf4v, CVE-2025-48387, GHSA-pq67-2wwv-3xjx, CVE-2024-12905, GHSA-vj76-c3g6-qr5v, CVE-2025-59343]
    package: tar-fs
    kind: call
    trigger: An archive is extracted to disk. It does harm only if someone else made the archive.
    firm: true
    when:
      use: tar-fs:extract
