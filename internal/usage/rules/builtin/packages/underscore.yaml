rules:
  - ids: [GHSA-cf4h-3jhx-xvhq, CVE-2021-23358]
    package: underscore
    kind: call
    trigger: underscore's template is used, above all with a variable setting.
    firm: true
    when:
      use: underscore:template
