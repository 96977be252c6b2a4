rules:
  - ids: [GHSA-5j98-mcp5-4vw2, CVE-2025-64756]
    package: glob
    kind: option
    trigger: glob's own command is run with -c or --cmd, among files with untrusted names. The library does not count.
    firm: true
    when:
      command: '\bglob(@\S*)?\s(.*\s)?(-[a-zA-Z]*c[a-zA-Z]*|--cmd)\b'
      says: has glob run a command
