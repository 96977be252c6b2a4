rules:
  - ids: [GHSA-5vv4-hvf7-2h46, CVE-2026-26318]
    package: systeminformation
    kind: call
    trigger: The versions of installed programs are asked for, on Linux, where someone else can create files.
    firm: true
    when:
      any:
        - use: systeminformation:versions
        - use: systeminformation:get|getAllData|getStaticData|getDynamicData|observe
          unsure: This gathers what other functions give.

  - ids: [GHSA-5xpp-75jx-m839, CVE-2026-50289, GHSA-hvx9-hwr7-wjj9, CVE-2026-44724, GHSA-cvv5-9h9w-qp2m, CVE-2024-56334]
    package: systeminformation
    kind: call
    trigger: Network interfaces are listed, on a machine where someone else can name a connection or edit the network's settings.
    firm: true
    when:
      any:
        - use: systeminformation:networkInterfaces|networkStats
        - use: systeminformation:get|getAllData|getStaticData|getDynamicData|observe
          unsure: This gathers what other functions give.

  - ids: [GHSA-9c88-49p5-5ggf, CVE-2026-26280, GHSA-gx6r-qc2v-3p3v, CVE-2023-42810]
    package: systeminformation
    kind: call
    trigger: Wi-Fi networks or connections are listed.
    firm: true
    when:
      any:
        - use: systeminformation:wifiNetworks|wifiConnections
        - use: systeminformation:get|getAllData|getStaticData|getDynamicData|observe
          unsure: This gathers what other functions give.

  - ids: [GHSA-wphj-fx3q-84ch, CVE-2025-68154]
    package: systeminformation
    kind: call
    trigger: The sizes of file systems are asked for, on Windows, with a drive that someone else chose.
    firm: true
    when:
      any:
        - use: systeminformation:fsSize
        - use: systeminformation:get|getAllData|getStaticData|getDynamicData|observe
          unsure: This gathers what other functions give.
