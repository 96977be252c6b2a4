rules:
  - ids: [GHSA-vxpw-j846-p89q, CVE-2026-12151, GHSA-v9p9-hfj2-hcw8, CVE-2026-2229, GHSA-vrm6-8vpv-qv8q, CVE-2026-1526,
      GHSA-f269-vfmq-vjvj, CVE-2026-1528]
    package: undici
    kind: call
    trigger: undici's WebSocket client connects to a server that may be hostile.
    firm: true
    when:
      any:
        - use: undici:WebSocket|WebSocketStream
        - use: undici:install
          unsure: It makes undici's WebSocket the global one.

  - ids: [GHSA-8xcm-r25x-g524, CVE-2026-16728]
    package: undici
    kind: call
    trigger: undici retries requests, and so may resume a response whose Content-Length the app passes on.
    firm: true
    when:
      use: ["undici:RetryAgent|RetryHandler|retry", "undici:interceptors.retry"]

  - ids: [GHSA-4cwx-7wf7-3272, CVE-2026-13697, GHSA-jr45-8vmc-qm54, CVE-2026-14643, GHSA-pr7r-676h-xcf6, CVE-2026-9678]
    package: undici
    kind: call
    trigger: Responses are kept by undici's cache interceptor.
    firm: true
    when:
      use: ["undici:cache|CacheHandler", "undici:interceptors.cache"]

  - ids: [GHSA-v3r7-h72x-cjcm, CVE-2026-16729]
    package: undici
    kind: call
    trigger: A Set-Cookie header is written with undici's setCookie or deleteCookie.
    firm: true
    when:
      use: undici:setCookie|deleteCookie|stringify

  - ids: [GHSA-p88m-4jfj-68fv, CVE-2026-9679, GHSA-g8m3-5g58-fq7m, CVE-2026-11525]
    package: undici
    kind: call
    trigger: A Set-Cookie header is parsed with undici's getSetCookies or parseCookie.
    firm: true
    when:
      use: undici:getSetCookies|parseCookie|parseSetCookie

  - ids: [GHSA-35p6-xmwp-9g52, CVE-2026-6733]
    package: undici
    kind: always
    trigger: undici sends requests over a connection that it keeps alive, as it does by default, to a server that may be hostile.
    firm: true

  - ids: [GHSA-g9mf-h72j-4rw9, CVE-2026-22036]
    package: undici
    kind: call
    trigger: undici decompresses a response, as its fetch and its decompress interceptor do.
    firm: true
    when:
      use: ["undici:fetch|install|EventSource|caches|decompress", "undici:interceptors.decompress"]

  - ids: [GHSA-m8rv-5g2x-5cg5, CVE-2026-15157]
    package: undici
    kind: option
    trigger: A request that is not made by fetch has a body that imitates a Blob, with a type that is not a constant.
    firm: true
    when:
      any:
        - call: undici:request|stream|pipeline
          where:
            any:
              - { argument: 0, option: body, is: object, all: [{ option: type, is: dynamic }] }
              - { argument: 1, option: body, is: object, all: [{ option: type, is: dynamic }] }
        - way: undici-dispatcher

  - ids: [GHSA-2mjp-6q6p-2qxm, CVE-2026-1525]
    package: undici
    kind: option
    trigger: A request that is not made by fetch is given a list of headers that may name Content-Length twice.
    firm: true
    when:
      any:
        - call: undici:request|stream|pipeline|upgrade|connect
          where: { argument: 1, option: headers, is: array, all: [{ option: "[]", is: dynamic }] }
        - call: undici:request|stream|pipeline|upgrade|connect
          where:
            any:
              - { argument: 0, option: headers, is: present }
              - { argument: 1, option: headers, is: present }
          unsure: The names of the headers are not checked.
        - way: undici-dispatcher

  - ids: [GHSA-4992-7rv2-5pvq, CVE-2026-1527]
    package: undici
    kind: option
    trigger: A request's upgrade option, or the protocol given to upgrade, is not a constant.
    firm: true
    when:
      any:
        - call: undici:request|stream|pipeline|upgrade|connect
          where: { argument: 1, option: [upgrade, protocol], is: dynamic }
        - call: undici:request|stream|pipeline|upgrade|connect
          where: { argument: 0, is: object, all: [{ option: [upgrade, protocol], is: dynamic }] }
        - way: undici-dispatcher

  - ids: [GHSA-hm92-r4w5-c3mj, CVE-2026-6734, GHSA-vmh5-mc38-953g, CVE-2026-9697]
    package: undici
    kind: call
    trigger: Requests go through a SOCKS5 proxy.
    firm: true
    when:
      any:
        - use: undici:Socks5ProxyAgent
        - use: undici:ProxyAgent|EnvHttpProxyAgent
          unsure: The address of the proxy decides whether SOCKS5 is used.

  - ids: [GHSA-phc3-fgpg-7m6h, CVE-2026-2581]
    package: undici
    kind: call
    trigger: Like requests are merged by undici's deduplicate interceptor.
    firm: true
    when:
      use: ["undici:deduplicate|DeduplicationHandler", "undici:interceptors.deduplicate"]

  - ids: [GHSA-3787-6prv-h9w3, CVE-2024-24758, GHSA-wqq4-5wpv-mx2g, CVE-2023-45143]
    package: undici
    kind: option
    trigger: undici's fetch sends a Cookie or Proxy-Authorization header, and may be redirected to another origin.
    firm: true
    when:
      any:
        - call: undici:fetch
          where:
            argument: 1
            option: [headers.cookie, headers.Cookie, headers.proxy-authorization, headers.Proxy-Authorization]
            is: truthy
        - use: undici:fetch
          unsure: Headers can be given in too many ways to rule these out.

  - ids: [GHSA-9qxr-qj54-h672, CVE-2024-30261]
    package: undici
    kind: option
    trigger: undici's fetch checks a response against the integrity option.
    firm: true
    when:
      call: undici:fetch|Request
      where: { argument: 1, option: integrity, is: truthy }

  # Not firm: a dispatcher's methods and the redirect interceptor follow redirects too.
  - ids: [GHSA-m4v8-wqvr-p9f7, CVE-2024-30260, GHSA-q768-x9m6-m9qp, CVE-2022-31151]
    package: undici
    kind: option
    trigger: A request follows redirects, through maxRedirections, and may take its credentials to another origin.
    when:
      call: undici:request|stream|pipeline|Client|Pool|Agent
      where:
        any: [{ argument: 0, option: maxRedirections, above: 0 }, { argument: 1, option: maxRedirections, above: 0 }]

  # Not firm: undici also takes the global FormData.
  - ids: [GHSA-c76h-2ccp-4975, CVE-2025-22150]
    package: undici
    kind: call
    trigger: undici sends a FormData body, whose boundary can be guessed.
    when:
      use: undici:FormData

  - ids: [GHSA-cxrh-j4jr-qwg3, CVE-2025-47279]
    package: undici
    kind: always
    trigger: >-
      undici sends requests. It does harm only if someone else can make it call a server with a bad certificate again and again.
    firm: true
