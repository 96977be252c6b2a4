rules:
  - ids: [GHSA-76c9-3jph-rj3q, CVE-2025-7339]
    package: on-headers
    kind: call
    trigger: A response's writeHead() is given its headers as an array.
    workaround: Pass an object.
    firm: true
    when:
      method: writeHead
      where: { any: [{ argument: 1, is: array }, { argument: 2, is: array }] }
      through: [compression, morgan, express-session]
