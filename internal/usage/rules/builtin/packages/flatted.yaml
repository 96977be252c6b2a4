rules:
  - ids: [GHSA-25h7-pfq9-p65f, CVE-2026-32141, GHSA-rf6f-7fwh-wjgh, CVE-2026-33228]
    package: flatted
    kind: call
    trigger: flatted parses untrusted text. Writing does not count.
    firm: true
    when:
      use: flatted:parse|fromJSON
