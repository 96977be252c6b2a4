rules:
  - ids: [GHSA-pj27-2xvp-4qxg, CVE-2024-35220]
    package: "@fastify/session"
    kind: option
    trigger: "@fastify/session is registered with cookie.maxAge."
    firm: true
    when:
      plugin: "@fastify/session"
      where: { option: cookie.maxAge, is: truthy }
