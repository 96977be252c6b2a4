rules:
  - ids: [GHSA-qwcr-r2fm-qrc7, CVE-2024-45590, GHSA-wqch-xfxh-vrr4, CVE-2025-13466]
    package: body-parser
    kind: call
    trigger: The urlencoded parser is installed, by body-parser, Express or Nest.
    firm: true
    when:
      way: urlencoded

  - ids: [GHSA-v422-hmwv-36x6, CVE-2026-12590]
    package: body-parser
    kind: option
    trigger: A parser's limit is no size, which turns the limit off.
    workaround: Give a number of bytes, or a size such as '1mb'.
    firm: true
    when:
      any:
        - way: body-parser-options
          where: { option: limit, is: truthy, is-not: number, not-matches: '^\s*[+-]?\d' }
        - way: body-parser-options
          where: { option: limit, is: dynamic }
          unsure: The limit is worked out at run time, and may be no size.
          through: [express, swagger-ui-express]
