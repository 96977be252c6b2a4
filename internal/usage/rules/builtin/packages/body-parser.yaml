rules:
  - ids: [GHSA-qwcr-r2fm-qrc7, CVE-2024-45590]
    package: body-parser
    kind: call
    trigger: The urlencoded parser is installed, by body-parser, Express or Nest.
    firm: true
    when:
      way: urlencoded
