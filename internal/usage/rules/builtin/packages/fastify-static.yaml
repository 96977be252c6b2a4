rules:
  - ids: [GHSA-pgh6-m65r-2rhq, CVE-2021-22964]
    package: fastify-static
    kind: option
    trigger: "fastify-static is registered with redirect: true."
    workaround: Clean URLs in the server's rewriteUrl.
    firm: true
    when:
      plugin: fastify-static
      where: { option: redirect, is: truthy }

  - ids: [GHSA-p6vg-p826-qp3v, CVE-2021-22963]
    package: fastify-static
    kind: option
    trigger: "fastify-static is registered with redirect: true."
    workaround: Clean URLs in the server's rewriteUrl.
    firm: true
    when:
      plugin: fastify-static
      where: { option: redirect, is: truthy }
