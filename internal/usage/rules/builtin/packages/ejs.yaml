rules:
  - ids: [GHSA-ghr5-ch3p-vcr6, CVE-2024-33883]
    package: ejs
    kind: always
    trigger: ejs renders any template after another flaw has polluted Object.prototype.
    firm: true
    when:
      any:
        - use: ejs
        - method: render
          on: express
          unsure: Express loads ejs for any view whose name ends in .ejs.
