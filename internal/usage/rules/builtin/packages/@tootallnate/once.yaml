rules:
  - ids: [GHSA-vpq2-c234-7xj6, CVE-2026-3449]
    package: "@tootallnate/once"
    kind: option
    trigger: once is given an abort signal.
    firm: true
    when:
      call: "@tootallnate/once"
      where: { argument: 2, option: signal, is: [truthy, dynamic] }
