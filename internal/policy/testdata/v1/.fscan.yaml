# Format version 1, with every key. Later releases must read this file as it is.
version: 1
fail-on: high
omit: [dev]
ignore-unfixed: true
exclude:
  - "examples/**"
vex:
  - app.vex.json
ignore:
  - id: CVE-2026-1000
    reason: The parser is never given user input.
    until: "2027-03-31"
    package: "@fx/leaf@^1.0.0"
    workspace: packages/api
    scope: prod
