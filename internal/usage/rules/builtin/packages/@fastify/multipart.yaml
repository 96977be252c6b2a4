rules:
  - ids: [GHSA-5849-5m6q-9632, CVE-2026-117531]
    package: "@fastify/multipart"
    kind: call
    trigger: >-
      A handler takes a file part from request.parts(), files() or file(), and awaits something else before it reads the part.
    when:
      all:
        - any:
            - method: [parts, files, file]
              on: fastify
              where: { awaits-before: [file, toBuffer] }
              says: takes a file part, and awaits something else before reading it
            - method: [parts, files, file]
              on: fastify
              unsure: The handler takes a file part, and whether it reads it at once is not followed.
        - way: "@fastify/multipart"

  - ids: [GHSA-r9rg-mfh6-f225, CVE-2026-110710]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    workaround: Do not save uploads of untrusted clients, or delete them when the raw response closes.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-gmhr-r4mc-w935, CVE-2026-124289]
    package: "@fastify/multipart"
    kind: option
    trigger: "@fastify/multipart is registered with attachFieldsToBody, and saveRequestFiles is called on a request."
    workaround: Check that the request is multipart first, and keep only the base name of each file name.
    firm: true
    when:
      all:
        - way: "@fastify/multipart"
          where: { option: attachFieldsToBody, equals: [true, keyValues] }
        - method: saveRequestFiles

  - ids: [GHSA-vmph-573x-85f6, CVE-2026-18549]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-62qx-hpj5-j6hc, CVE-2026-19474]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-27c6-mcxv-x3fh, CVE-2025-24033]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    workaround: Stop calling saveRequestFiles.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-hpp2-2cr5-pf6g, CVE-2023-25576]
    package: "@fastify/multipart"
    kind: always
    trigger: Any parsing of an untrusted multipart body is exposed.
    firm: true
