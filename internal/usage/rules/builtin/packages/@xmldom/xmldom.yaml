rules:
  - ids: [GHSA-2v35-w6hq-6mfw, CVE-2026-41673]
    package: "@xmldom/xmldom"
    kind: call
    trigger: XML that is not a constant is parsed, and so may be nested too deeply to walk or write.
    when:
      call: "@xmldom/xmldom:DOMParser().parseFromString"
      where: { argument: 0, is: dynamic }

  # Not firm: a node's text can be changed afterwards.
  - ids: [GHSA-f6ww-3ggp-fr8h, CVE-2026-41674, GHSA-j759-j44w-7fr8, CVE-2026-41672, GHSA-wh4c-j3r5-mjhp, CVE-2026-34601,
      GHSA-x6wf-f3px-wcqx, CVE-2026-41675]
    package: "@xmldom/xmldom"
    kind: call
    trigger: A comment, CDATA section, processing instruction or document type is made from text that is not a constant.
    when:
      method: [createComment, createCDATASection, createProcessingInstruction, createDocumentType]
      on: "@xmldom/xmldom"
      where:
        any: [{ argument: 0, is: dynamic }, { argument: 1, is: dynamic }, { argument: 2, is: dynamic }]
