rules:
  - ids: [GHSA-p8h8-rj28-m8q9, CVE-2026-18165]
    package: "@fastify/oauth2"
    kind: always
    trigger: >-
      Any registration that leaves the state check to the plugin's cookies is exposed, until hostPrefixedCookies is switched on.
    workaround: Keep the state in a server-side session.
    firm: true

  - ids: [GHSA-g8x5-p9qc-cf95, CVE-2023-31999]
    package: "@fastify/oauth2"
    kind: always
    trigger: Any registration that leaves the state value to the plugin is exposed.
    firm: true
