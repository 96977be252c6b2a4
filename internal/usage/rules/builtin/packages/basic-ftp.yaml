rules:
  - ids: [GHSA-6v7q-wjvx-w8wg]
    package: basic-ftp
    kind: always
    trigger: An FTP client is given an untrusted user's name, password or folder.
    firm: true

  - ids: [GHSA-rp42-5vxx-qpwr, CVE-2026-41324, GHSA-rpmf-866q-6p89, CVE-2026-44240]
    package: basic-ftp
    kind: always
    trigger: An FTP client talks to an untrusted server, whose answers it keeps without limit.
    firm: true

  - ids: [GHSA-chqc-8p9q-pq6q, CVE-2026-39983]
    package: basic-ftp
    kind: always
    trigger: An FTP client is given an untrusted path.
    firm: true

  - ids: [GHSA-5rq4-664w-9x2c, CVE-2026-27699]
    package: basic-ftp
    kind: call
    trigger: downloadToDir copies a folder from an untrusted server.
    when:
      method: [downloadToDir, downloadDir]
