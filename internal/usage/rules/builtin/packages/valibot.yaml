rules:
  - ids: [GHSA-5qjj-4xww-7phc, CVE-2026-59952]
    package: valibot
    kind: call
    trigger: Issues are grouped by flatten, which throws on a key such as toString.
    firm: true
    when:
      use: valibot:flatten
