rules:
  - ids: [GHSA-4m3m-ppvx-xgw9, CVE-2023-29019]
    package: "@fastify/passport"
    kind: import
    trigger: "@fastify/passport is used together with @fastify/session."
    firm: true
    when:
      all: [{ use: "@fastify/passport" }, { use: "@fastify/session" }]

  - ids: [GHSA-2ccf-ffrj-m4qw, CVE-2023-29020]
    package: "@fastify/passport"
    kind: import
    trigger: "@fastify/passport is used together with @fastify/csrf-protection."
    firm: true
    when:
      all: [{ use: "@fastify/passport" }, { use: "@fastify/csrf-protection" }]
