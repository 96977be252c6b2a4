rules:
  - ids: [GHSA-v6wh-96g9-6wx3, CVE-2026-53632]
    package: launch-editor
    kind: always
    trigger: On Windows, a development server opens a file that a request names, which may be on another host's share.
    firm: true
