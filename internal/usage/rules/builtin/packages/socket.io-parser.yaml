rules:
  - ids: [GHSA-2m8v-j782-fhvr, CVE-2026-69185, GHSA-677m-j7p3-52f9, CVE-2026-33151, GHSA-cqmj-92xf-r6r9, CVE-2023-32695,
      GHSA-qm95-pgcg-qqfq, CVE-2022-2421, GHSA-xfhh-g9f5-x4m4, CVE-2020-36049]
    package: socket.io-parser
    kind: always
    trigger: Any Socket.IO server or client decodes its peer's packets.
    firm: true
