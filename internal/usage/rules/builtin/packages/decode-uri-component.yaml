rules:
  - ids: [GHSA-w573-4hg7-7wgq, CVE-2022-38900]
    package: decode-uri-component
    kind: always
    trigger: Untrusted text is decoded, which can make it throw.
    firm: true
