rules:
  - ids: [GHSA-r799-r9gc-m956, CVE-2026-90982]
    package: "@fastify/static"
    kind: other
    trigger: Served files are protected by a route guard or allowedPath, on a disk that ignores letter case.
    workaround: Serve from a case-sensitive disk.

  - ids: [GHSA-423g-23ch-w7c6, CVE-2026-18427]
    package: "@fastify/static"
    kind: other
    trigger: A guarded route, and not allowedPath, is what protects part of the static root.

  - ids: [GHSA-pr96-94w5-mx2h, CVE-2026-6410]
    package: "@fastify/static"
    kind: option
    trigger: "@fastify/static is registered with the list option."
    workaround: Drop the list option.
    firm: true
    when:
      way: "@fastify/static"
      where: { option: list, is: truthy }

  - ids: [GHSA-8pvw-jcv7-9cmj, CVE-2026-7120]
    package: "@fastify/static"
    kind: option
    trigger: "@fastify/static is registered with allowedPath, to deny access to some files."
    firm: true
    when:
      way: "@fastify/static"
      where: { option: allowedPath, is: truthy }

  - ids: [GHSA-83w8-p2f5-377r, CVE-2026-15074]
    package: "@fastify/static"
    kind: other
    trigger: A guarded route, or middleware, is what protects part of the static root.

  - ids: [GHSA-x428-ghpx-8j92, CVE-2026-6414]
    package: "@fastify/static"
    kind: other
    trigger: A guarded route, or middleware, is what protects part of the static root.
