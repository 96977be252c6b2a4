rules:
  - ids: [GHSA-2234-fmw7-43wr, CVE-2024-48913]
    package: hono
    kind: import
    trigger: The csrf middleware of hono/csrf is used.
    firm: true
    when:
      use: hono:csrf

  - ids: [GHSA-rpfr-3m35-5vx5, CVE-2024-43787]
    package: hono
    kind: import
    trigger: The csrf middleware of hono/csrf is used.
    firm: true
    when:
      use: hono:csrf

  - ids: [GHSA-3mpf-rcc7-5347, CVE-2024-32869]
    package: hono
    kind: import
    trigger: serveStatic of hono/deno is used.
    firm: true
    when:
      use: hono:deno.serveStatic

  - ids: [GHSA-f6gv-hh8j-q8vq, CVE-2023-50710]
    package: hono
    kind: other
    trigger: TrieRouter does the routing, by choice or because a pattern makes Hono fall back to it.
    workaround: Do not select TrieRouter.
