rules:
  # Not firm: a method of a node, such as append, parses text too.
  - ids: [GHSA-r28c-9q8g-f849, CVE-2026-73646, GHSA-fxqj-rqcc-2cmp, CVE-2026-69153, GHSA-6g55-p6wh-862q, CVE-2026-45623]
    package: postcss
    kind: call
    trigger: >-
      CSS that is not a constant is parsed without map set to false, so that its sourceMappingURL comment can name a file to read.
    workaround: Parse untrusted CSS with the option map set to false.
    when:
      call: ["postcss:parse|Input", "postcss:**.process"]
      where:
        all:
          - { argument: 0, is: dynamic }
          - { argument: 1, option: map, not-equals: false }

  # Not firm: nodes can be built from untrusted text without parsing.
  - ids: [GHSA-qx2v-qp2m-jg93, CVE-2026-41305, GHSA-7fh5-64p2-3v2j, CVE-2023-44270]
    package: postcss
    kind: call
    trigger: >-
      CSS that is not a constant is parsed. It does harm only if the CSS is untrusted, and the result is put in a page or is taken
      to be checked.
    when:
      call: ["postcss:parse", "postcss:**.process"]
      where: { argument: 0, is: dynamic }
