rules:
  - ids: [GHSA-cfw5-2vxh-hr84, CVE-2026-30226, GHSA-vj54-72f3-p5jv, CVE-2025-57820, GHSA-g2pg-6438-jwpf, CVE-2026-22775,
      GHSA-mwv9-gp5h-frr4]
    package: devalue
    kind: call
    trigger: devalue parses untrusted text. Writing does not count.
    firm: true
    when:
      use: devalue:parse|unflatten
