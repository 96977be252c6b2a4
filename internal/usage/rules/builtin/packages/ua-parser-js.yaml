rules:
  - ids: [GHSA-fhg7-m89q-25r3, CVE-2022-25927]
    package: ua-parser-js
    kind: always
    trigger: A User-Agent header is parsed.
    firm: true
