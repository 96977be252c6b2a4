rules:
  - ids: [GHSA-cm8h-q92v-xcfc, CVE-2023-22477]
    package: mercurius
    kind: option
    trigger: mercurius is registered with subscriptions switched on.
    workaround: Switch subscriptions off.
    when:
      plugin: mercurius
      where: { option: subscription, is: truthy }

  - ids: [GHSA-273r-rm8g-7f3x, CVE-2021-43801]
    package: mercurius
    kind: option
    trigger: mercurius is registered without an error handler of its own.
    workaround: Supply an error handler.
    when:
      plugin: mercurius
      where: { option: errorHandler, is: missing }

  - ids: [GHSA-m4h2-mjfm-mp55, CVE-2026-30241]
    package: mercurius
    kind: option
    trigger: mercurius is registered with both queryDepth and subscriptions.
    firm: true
    when:
      plugin: mercurius
      where: { all: [{ option: subscription, is: truthy }, { option: queryDepth, is: truthy }] }

  - ids: [GHSA-v66j-6wwf-jc57, CVE-2025-64166]
    package: mercurius
    kind: always
    trigger: Any GraphQL endpoint that relies on the CORS preflight to stop cross-site requests is exposed.
    firm: true
