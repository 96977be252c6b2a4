rules:
  - ids: [GHSA-8gc5-j5rx-235r, CVE-2026-33036]
    package: fast-xml-parser
    kind: call
    trigger: XMLParser reads untrusted XML, whose numeric entities count towards no limit. Building and validating do not count.
    firm: true
    when:
      any:
        - use: fast-xml-parser:XMLParser
        - command: '\bfxparser\b'

  - ids: [GHSA-jp2q-39xq-3w4g, CVE-2026-33349]
    package: fast-xml-parser
    kind: option
    trigger: XMLParser is given 0 for maxEntityCount or maxEntitySize, which it takes for no limit.
    workaround: Set processEntities to false.
    firm: true
    when:
      call: fast-xml-parser:XMLParser
      where: { option: [processEntities.maxEntityCount, processEntities.maxEntitySize], equals: 0 }

  - ids: [GHSA-gh4j-gqv2-49f6, CVE-2026-41650]
    package: fast-xml-parser
    kind: option
    trigger: XMLBuilder writes untrusted text as a comment or as CDATA.
    firm: true
    when:
      any:
        - call: fast-xml-parser:XMLBuilder|json2xml
          where: { option: [cdataPropName, commentPropName], is: string }
        - use: fast-xml-parser:j2xParser
          unsure: The builder of version 3 has other options.

  - ids: [GHSA-fj3w-jwp8-x2g3, CVE-2026-27942]
    package: fast-xml-parser
    kind: option
    trigger: XMLBuilder is given untrusted data, with preserveOrder.
    firm: true
    when:
      call: fast-xml-parser:XMLBuilder|json2xml
      where: { option: preserveOrder, is: truthy }

  - ids: [GHSA-jmr7-xgp7-cmfj, CVE-2026-26278, GHSA-m7jm-9gc2-mpf2, CVE-2026-25896]
    package: fast-xml-parser
    kind: option
    trigger: XMLParser reads untrusted XML, and expands the entities that its DOCTYPE defines, as it does by default.
    workaround: Set processEntities to false.
    when:
      any:
        - call: fast-xml-parser:XMLParser
          where: { option: processEntities, not-equals: false }
        - command: '\bfxparser\b'
