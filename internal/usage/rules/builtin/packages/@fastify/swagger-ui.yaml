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

  - ids: [GHSA-j7qm-jhpc-mj26, CVE-2026-133273]
    package: "@fastify/swagger-ui"
    kind: option
    trigger: "@fastify/swagger-ui is registered with baseDir, and relies on uiHooks to keep it private."
    workaround: Keep private files out of baseDir.
    firm: true
    when:
      plugin: "@fastify/swagger-ui"
      where:
        all: [{ option: baseDir, is: truthy }, { option: uiHooks, is: truthy }]
