rules:
  - ids: [GHSA-5p2g-fcmc-qvqq, CVE-2025-71329, GHSA-w3rx-r6r6-pgpr, CVE-2025-71330]
    package: image-size
    kind: always
    trigger: image-size measures an untrusted file. It picks the format by content, so any file reaches the loop that never ends.
    firm: true
