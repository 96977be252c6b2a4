rules:
  - ids: [GHSA-fmr2-3fr5-78g8, CVE-2026-121192]
    package: "@fastify/proxy-addr"
    kind: option
    trigger: Fastify's trustProxy names an IPv6 link-local address with a %zone suffix.
    workaround: Trust a global, private or loopback address instead.
    firm: true
    when:
      any:
        - way: fastify
          where: { option: 'trustProxy.[]', matches: '%' }
        - way: fastify-cli-trust-proxy
        - use: "@fastify/proxy-addr"
          unsure: The code calls @fastify/proxy-addr itself.

  - ids: [GHSA-8cmm-mhw6-v7xq, CVE-2026-92395]
    package: "@fastify/proxy-addr"
    kind: option
    trigger: Fastify's trustProxy names an IPv4-mapped subnet, ::ffff:a.b.c.d/N, with N below 97.
    workaround: Write the range as plain IPv4, or use N of 97 or more.
    firm: true
    when:
      any:
        - way: fastify
          where: { option: 'trustProxy.[]', matches: '(?i)ffff:[0-9a-f.:]+/([0-8]?[0-9]|9[0-6])\b' }
        - way: fastify-cli-trust-proxy
        - use: "@fastify/proxy-addr"
          unsure: The code calls @fastify/proxy-addr itself.
