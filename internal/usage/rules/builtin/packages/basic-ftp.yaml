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
