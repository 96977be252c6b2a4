rules:
  - ids: [GHSA-cj7v-w2c7-cp7c, CVE-2024-29409]
    package: "@nestjs/common"
    kind: call
    trigger: Uploads are checked with FileTypeValidator, which trusts the type that the client states.
    firm: true
    when:
      any:
        - use: "@nestjs/common:FileTypeValidator"
        - method: addFileTypeValidator
