rules:
  - ids: [GHSA-376v-xgjx-7mfr, CVE-2022-31142]
    package: "@fastify/bearer-auth"
    kind: always
    trigger: Any registration of @fastify/bearer-auth is exposed.
    firm: true
