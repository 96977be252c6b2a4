# The team's policy.
version: 1
fail-on: high
omit: [dev]
ignore-unfixed: true
exclude: ["examples/**"]
vex: [app.vex.json]
ignore:
  - id: FX-leaf
    reason: The parser is never given user input.
    until: 2099-03-31
    package: "@fx/leaf@^1.0.0"
    workspace: api
    scope: prod
  - id: fx-expired
    reason: The upgrade was planned for spring.
    until: 2026-04-01
