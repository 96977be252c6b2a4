rules:
  - ids: [GHSA-64mm-vxmg-q3vj, CVE-2026-55602]
    package: http-proxy-middleware
    kind: option
    trigger: A proxy's router is a table, whose keys match any part of a request's host and path.
    workaround: Make the router a function.
    firm: true
    when:
      call: [http-proxy-middleware, http-proxy-middleware:createProxyMiddleware|legacyCreateProxyMiddleware|HttpProxyMiddleware]
      where: { any: [{ argument: 0, option: router, is: object }, { argument: 1, option: router, is: object }] }

  - ids: [GHSA-c7qv-q95q-8v27, CVE-2024-21536]
    package: http-proxy-middleware
    kind: always
    trigger: A proxy matches an untrusted request's path, and an error there ends the process.
    firm: true

  - ids: [GHSA-4www-5p9h-95mh, CVE-2025-32996, GHSA-9gqv-wp59-fq42, CVE-2025-32997]
    package: http-proxy-middleware
    kind: call
    trigger: A proxy writes a parsed body again with fixRequestBody.
    firm: true
    when:
      use: http-proxy-middleware:fixRequestBody
