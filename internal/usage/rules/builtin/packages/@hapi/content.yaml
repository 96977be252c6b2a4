rules:
  - ids: [GHSA-36hh-x5p5-jgc8, CVE-2026-44974, GHSA-jg4p-7fhp-p32p, CVE-2026-35213]
    package: "@hapi/content"
    kind: always
    trigger: An untrusted Content-Type or Content-Disposition header is parsed, as hapi does for each body.
    firm: true
