rules:
  - ids: [GHSA-2849-m2w7-xm8f, CVE-2026-18174]
    package: "@fastify/forwarded"
    kind: option
    trigger: Fastify's trustProxy is on, so that it parses X-Forwarded-For.
    firm: true
    when:
      any:
        - way: fastify
          where: { option: trustProxy, is: truthy }
        - way: fastify-cli-trust-proxy
        - use: "@fastify/forwarded"
        - use: "@fastify/proxy-addr"
          through: "@fastify/proxy-addr"
