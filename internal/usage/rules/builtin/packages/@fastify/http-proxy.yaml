rules:
  - ids: [GHSA-h3vp-4jfr-v364, CVE-2026-120213]
    package: "@fastify/http-proxy"
    kind: option
    trigger: >-
      @fastify/http-proxy is registered with a :parameter in its prefix, and one in rewritePrefix or in the path of upstream.
    firm: true
    when:
      way: "@fastify/http-proxy"
      where:
        all:
          - { prefix: true, matches: ':' }
          - any:
              - { option: rewritePrefix, matches: ':\w' }
              - all:
                  - { option: upstream, matches: '[^/:]/([^/].*)?:\w' }
                  - { option: rewritePrefix, is: falsy }

  - ids: [GHSA-hr26-gmr2-pwcv, CVE-2026-120214]
    package: "@fastify/http-proxy"
    kind: other
    trigger: A proxy confines clients to part of an upstream that reads a backslash as a separator.

  - ids: [GHSA-q659-79j2-32h5, CVE-2026-129500]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-6fhg-8r33-fcww, CVE-2026-130647]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on; harm needs a server that listens without TLS."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-29w6-p7r8-xmf9, CVE-2026-129502, GHSA-w3r4-6w5h-3vrc, CVE-2026-133111]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-qv33-689p-2xq5, CVE-2026-85124]
    package: "@fastify/http-proxy"
    kind: always
    trigger: Any proxy that relies on prefix and rewritePrefix to hide part of the upstream is exposed.
    firm: true

  - ids: [GHSA-mx7v-qhg9-2mvv, CVE-2026-16117]
    package: "@fastify/http-proxy"
    kind: always
    trigger: Any proxy with a prefix that is rewritten on the way upstream is exposed.

  - ids: [GHSA-7hrw-592w-9wh2, CVE-2026-15631]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-gwhp-pf74-vj37, CVE-2026-33805]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with a replyOptions.rewriteRequestHeaders that adds a header."
    when:
      way: "@fastify/http-proxy"
      where: { option: replyOptions.rewriteRequestHeaders, is: truthy }

  - ids: [GHSA-7mjf-mp6r-87p8, CVE-2026-127060]
    package: "@fastify/http-proxy"
    kind: other
    trigger: A proxy confines clients to part of an upstream that drops ;parameters from paths, as Tomcat and Jetty do.
