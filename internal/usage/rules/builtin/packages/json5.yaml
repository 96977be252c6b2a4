rules:
  - ids: [GHSA-9c47-m6qq-7p4h, CVE-2022-46175]
    package: json5
    kind: call
    trigger: json5 parses untrusted text, in which __proto__ sets the prototype of the result. Writing does not count.
    firm: true
    when:
      use: json5:parse|register|require
