rules:
  - ids: [GHSA-3xq5-wjfh-ppjc, CVE-2023-22467]
    package: luxon
    kind: call
    trigger: Luxon's DateTime.fromRFC2822 parses untrusted text.
    workaround: Limit the length of the text.
    firm: true
    when:
      use: luxon:DateTime.fromRFC2822
