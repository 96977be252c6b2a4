rules:
  - ids: [GHSA-968p-4wvh-cqc8, CVE-2025-27789]
    package: "@babel/helpers"
    kind: other
    trigger: >-
      Babel compiles named capture groups for old targets, and the output gives replace an untrusted replacement. The flaw
      ships in that output.
    workaround: Build again after upgrading.
