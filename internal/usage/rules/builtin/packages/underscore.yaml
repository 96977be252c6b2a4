rules:
  - ids: [GHSA-cf4h-3jhx-xvhq, CVE-2021-23358]
    package: underscore
    kind: call
    trigger: underscore's template is used, above all with a variable setting.
    firm: true
    when:
      use: underscore:template

  - ids: [GHSA-qpx9-hpmf-5gmw, CVE-2026-27601]
    package: underscore
    kind: call
    trigger: underscore's flatten or isEqual is used, on data that may be nested very deeply.
    firm: true
    when:
      any:
        - use: underscore:flatten|isEqual
        - use: underscore:pick|omit|bindAll
          unsure: This flattens its list of keys.
