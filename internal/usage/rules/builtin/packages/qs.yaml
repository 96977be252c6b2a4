rules:
  # The affected versions are older than Express 5.
  - ids: [GHSA-hrpp-h998-j3pp, CVE-2022-24999, GHSA-gqgv-6jq5-jjj9, CVE-2017-1000048, GHSA-f9cm-p3w6-xvr3, CVE-2014-10064,
      GHSA-jjv7-qpx3-h62q, CVE-2014-7191, GHSA-crvj-3gj9-gm2p]
    package: qs
    kind: call
    trigger: qs parses text from outside, as Express 4 has it do for every query string.
    firm: true
    when:
      any:
        - way: qs-parse
        - { way: express-app, through: express }

  - ids: [GHSA-6rw7-vpxm-498p, CVE-2025-15284]
    package: qs
    kind: call
    trigger: qs parses text from outside. Harm needs a parameterLimit well above the default.
    firm: true
    when:
      any:
        - way: qs-parse
        - way: express-app
          unsure: Express 4 parses every query string with qs, and Express 5 does not.
          through: express

  - ids: [GHSA-w7fw-mjwx-w883, CVE-2026-2391]
    package: qs
    kind: option
    trigger: "qs.parse is given comma: true."
    firm: true
    when:
      call: qs:parse
      options: 1
      where: { option: comma, is: truthy }
      through: [express, body-parser, "@nestjs/platform-express", swagger-ui-express, superagent, supertest, formidable]

  - ids: [GHSA-q8mj-m7cp-5q26, CVE-2026-8723]
    package: qs
    kind: option
    trigger: "qs.stringify is given arrayFormat: 'comma' together with encodeValuesOnly."
    firm: true
    when:
      call: qs:stringify
      options: 1
      where: { all: [{ option: arrayFormat, equals: comma }, { option: encodeValuesOnly, is: truthy }] }
      through: [express, body-parser, "@nestjs/platform-express", swagger-ui-express, superagent, supertest, formidable]
