rules:
  - ids: [GHSA-pfrx-2q88-qq97, CVE-2022-33987]
    package: got
    kind: always
    trigger: got follows a redirect from an untrusted server, which may lead to a Unix socket.
    workaround: Set followRedirect to false.
    firm: true
