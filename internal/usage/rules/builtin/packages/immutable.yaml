rules:
  - ids: [GHSA-v56q-mh7h-f735, CVE-2026-59879]
    package: immutable
    kind: always
    trigger: A List is given an untrusted index or size.
    firm: true

  - ids: [GHSA-xvcm-6775-5m9r, CVE-2026-59880]
    package: immutable
    kind: always
    trigger: A Map or a Set is given many untrusted keys, whose hashes can be made to collide.
    firm: true

  - ids: [GHSA-wf6x-7x77-mvgw, CVE-2026-29063]
    package: immutable
    kind: always
    trigger: Data with untrusted keys is merged, or turned into plain objects.
    firm: true
