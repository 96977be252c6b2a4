rules:
  - ids: [GHSA-m7xq-9374-9rvx, CVE-2024-53900]
    package: mongoose
    kind: option
    trigger: A populate has a match filter that can hold untrusted keys.
    when:
      method: populate
      on: mongoose
      where: { option: ['[].match', '[].populate.[].match'], is: truthy }

  - ids: [GHSA-vg7j-7cwx-8wgw, CVE-2025-23061]
    package: mongoose
    kind: option
    trigger: A populate has a match filter that can hold untrusted keys at any depth.
    when:
      method: populate
      on: mongoose
      where: { option: ['[].match', '[].populate.[].match'], is: truthy }

  - ids: [GHSA-f825-f98c-gj3g, CVE-2022-2564]
    package: mongoose
    kind: call
    trigger: A schema's path() or add() is given a name that is not a constant.
    when:
      call: "mongoose:Schema().path|add"
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-664h-wqgq-64gw, CVE-2026-73562]
    package: mongoose
    kind: call
    trigger: An update document is not written out, and so may have a dotted path that starts with __proto__.
    when:
      method: [updateOne, updateMany, findOneAndUpdate, findByIdAndUpdate]
      on: mongoose
      where: { argument: 1, is: dynamic }
