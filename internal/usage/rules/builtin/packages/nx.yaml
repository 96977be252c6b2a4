rules:
  # Not firm: this is mostly run by hand.
  - ids: [GHSA-g2r8-wvmj-jf5w, CVE-2026-54753]
    package: nx
    kind: call
    trigger: The server of nx graph is run while a browser shows other sites.
    when:
      command: '\bnx (dep-)?graph\b'

  - ids: [GHSA-vp3h-ghgh-jr7g, CVE-2026-71476]
    package: nx
    kind: other
    trigger: Nx restores outputs from a self-hosted remote cache that someone else can write to.
