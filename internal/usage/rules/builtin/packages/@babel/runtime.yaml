rules:
  - ids: [GHSA-968p-4wvh-cqc8, CVE-2025-27789]
    package: "@babel/runtime"
    kind: import
    trigger: Code that Babel compiled has named capture groups, and gives replace an untrusted replacement.
    when:
      # Not firm, since Babel adds this import as it compiles.
      use: "@babel/runtime:wrapRegExp"
