rules:
  - ids: [GHSA-vp2r-3vgv-32g9, CVE-2026-117518]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any forwarding of a path that the client chose is exposed, by reply.from() or by @fastify/http-proxy.
    firm: true

  - ids: [GHSA-mx78-9mrq-rfm5, CVE-2026-133212]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any forwarding with reply.from() or @fastify/http-proxy is exposed.
    firm: true

  - ids: [GHSA-gwhp-pf74-vj37, CVE-2026-33805]
    package: "@fastify/reply-from"
    kind: option
    trigger: reply.from() is given a rewriteRequestHeaders that adds a header.
    firm: true
    when:
      any:
        - method: from
          on: fastify
          where: { argument: 1, option: rewriteRequestHeaders, is: truthy }
        - plugin: "@fastify/http-proxy"
          where: { option: replyOptions.rewriteRequestHeaders, is: truthy }
          through: "@fastify/http-proxy"

  - ids: [GHSA-v2v2-hph8-q5xp, CVE-2023-51701]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any proxy that checks JSON bodies before forwarding them is exposed.
    firm: true

  - ids: [GHSA-2q7r-29rg-6m5h, CVE-2025-66415]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any forwarding that is meant to expose only some routes of the upstream is exposed.
    firm: true
