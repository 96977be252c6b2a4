rules:
  # Not firm: the default export has a like expression, which the advisory does not name.
  - ids: [GHSA-7p7h-4mm5-852v, CVE-2021-33623]
    package: trim-newlines
    kind: call
    trigger: Newlines are trimmed from the end of text that is not a constant, by end.
    when:
      call: ["trim-newlines:end"]
      where: { argument: 0, is: dynamic }
