rules:
  - ids: [GHSA-wh8h-qr34-3rj3, CVE-2026-124724]
    package: "@fastify/busboy"
    kind: option
    trigger: The parser runs with a finite limits.parts. @fastify/multipart sets one by default.
    workaround: "Partial only: listen for errors on the parser stream."
    firm: true
    when:
      any:
        - call: "@fastify/busboy"
          where: { option: limits.parts, is: number }
        - plugin: "@fastify/multipart"
          through: "@fastify/multipart"

  - ids: [GHSA-pvmq-3jr9-v5qh, CVE-2026-128835]
    package: "@fastify/busboy"
    kind: always
    trigger: Any parsing of an untrusted multipart body is exposed, by way of @fastify/multipart too.
    workaround: Set Fastify's handlerTimeout (which is the trigger of CVE-2026-120216).
    firm: true

  - ids: [GHSA-x8mw-p69m-v3mx, CVE-2026-19481, GHSA-xjh9-v7x6-24jw, CVE-2026-19484, GHSA-gxm5-99cw-xjw9, CVE-2026-74866,
      GHSA-2q57-jvxc-h47j, CVE-2026-128846]
    package: "@fastify/busboy"
    kind: always
    trigger: Any parsing of an untrusted multipart body is exposed, by way of @fastify/multipart too.
    firm: true

  - ids: [GHSA-x578-65c5-rvww, CVE-2026-128842]
    package: "@fastify/busboy"
    kind: call
    trigger: The parser is given URL-encoded bodies, as it may be wherever the project builds it itself.
    workaround: Limit the size of the whole body.
    when:
      call: "@fastify/busboy"
