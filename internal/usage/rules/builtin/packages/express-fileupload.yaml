rules:
  - ids: [GHSA-9wcg-jrwf-8gg7, CVE-2020-7699]
    package: express-fileupload
    kind: option
    trigger: express-fileupload is built with parseNested.
    firm: true
    when:
      call: express-fileupload
      where: { option: parseNested, is: truthy }
