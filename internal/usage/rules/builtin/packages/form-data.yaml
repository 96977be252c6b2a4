rules:
  - ids: [GHSA-hmw2-7cc7-3qxx, CVE-2026-12143]
    package: form-data
    kind: call
    trigger: A form is given a field's name or a file's name that a user chose.
    workaround: Take quotes and line breaks out of such names.
    firm: true
    when:
      any:
        - call: form-data:().append
          where:
            any:
              - { argument: 0, is: dynamic-text }
              - { argument: 2, option: filename, is: dynamic-text }
        - use: form-data
          unsure: A file's name may also come from the stream or object that is appended.

  - ids: [GHSA-fjxv-7rqg-78g4, CVE-2025-7783]
    package: form-data
    kind: always
    trigger: A form holds a value from a user who can also see results of Math.random, and so predict its boundary.
    workaround: Call setBoundary with a value from node:crypto.
    firm: true
