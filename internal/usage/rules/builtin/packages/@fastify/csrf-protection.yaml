rules:
  - ids: [GHSA-qrgf-9gpc-vrxw, CVE-2023-27495]
    package: "@fastify/csrf-protection"
    kind: other
    trigger: The plugin keeps its secret through @fastify/cookie, and userInfo is absent or can be guessed.
    workaround: Pass a random userInfo for each user.
