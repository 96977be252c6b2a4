rules:
  - ids: [GHSA-q6x5-8v7m-xcrf, CVE-2026-44288]
    package: "@protobufjs/utf8"
    kind: call
    trigger: Bytes are decoded by read, which accepts overlong UTF-8.
    firm: true
    when:
      use: "@protobufjs/utf8:read"
