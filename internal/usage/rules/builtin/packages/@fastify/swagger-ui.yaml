rules:
  - ids: [GHSA-62jr-84gf-wmg4, CVE-2024-22207]
    package: "@fastify/swagger-ui"
    kind: option
    trigger: "@fastify/swagger-ui is registered without baseDir."
    workaround: Set baseDir.
    firm: true
    when:
      plugin: "@fastify/swagger-ui"
      where: { option: baseDir, is: falsy }
