rules:
  - ids: [GHSA-w7jw-789q-3m8p, CVE-2026-9277]
    package: shell-quote
    kind: call
    trigger: shell-quote's quote is given a word that may be an object, such as an operator.
    firm: true
    when:
      call: shell-quote:quote
      where: { argument: 0, option: "[]", is: [object, dynamic] }

  - ids: [GHSA-395f-4hp3-45gv, CVE-2026-13311]
    package: shell-quote
    kind: call
    trigger: shell-quote's parse is given a line that is not a constant.
    firm: true
    when:
      call: shell-quote:parse
      where: { argument: 0, is: dynamic }
