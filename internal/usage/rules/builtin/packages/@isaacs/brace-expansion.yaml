rules:
  - ids: [GHSA-7h2j-956f-4vf2, CVE-2026-25547]
    package: "@isaacs/brace-expansion"
    kind: call
    trigger: An untrusted pattern has its braces expanded, directly or by minimatch or glob.
    firm: true
    when:
      any:
        - call: "@isaacs/brace-expansion:expand"
          where: { argument: 0, is: dynamic }
        - way: minimatch-braces
