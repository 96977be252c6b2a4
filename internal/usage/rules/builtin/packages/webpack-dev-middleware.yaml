rules:
  - ids: [GHSA-wr3j-pwj9-hqq6, CVE-2024-29180]
    package: webpack-dev-middleware
    kind: always
    trigger: The middleware serves a build. With writeToDisk, a crafted path reads any file of the machine.
    firm: true
