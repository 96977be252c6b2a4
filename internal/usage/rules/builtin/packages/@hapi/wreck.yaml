rules:
  - ids: [GHSA-vhjm-w67q-g75c, CVE-2026-44979, GHSA-x426-x7cc-3fpc, CVE-2026-48022]
    package: "@hapi/wreck"
    kind: option
    trigger: A request with credentials follows redirects, which Wreck does only if given the redirects option.
    workaround: Leave that option off.
    firm: true
    when:
      any:
        - call: "@hapi/wreck:defaults"
          where: { option: redirects, is: truthy }
        - call: ["@hapi/wreck:get|post|put|patch|delete", "@hapi/wreck:defaults().get|post|put|patch|delete"]
          options: 1
          where: { option: redirects, is: truthy }
        - call: ["@hapi/wreck:request", "@hapi/wreck:defaults().request"]
          options: 2
          where: { option: redirects, is: truthy }
        - use: "@hapi/wreck:defaults().defaults"
          unsure: The options of this client are not followed.
