rules:
  - ids: [GHSA-h452-7996-h45h, CVE-2022-25901]
    package: cookiejar
    kind: always
    trigger: A cookie from an untrusted header is parsed.
    firm: true
