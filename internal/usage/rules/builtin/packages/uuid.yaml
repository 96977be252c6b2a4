rules:
  - ids: [GHSA-w5hq-g745-h8pq, CVE-2026-41907, GHSA-qmq6-f8pr-cx5x]
    package: uuid
    kind: call
    trigger: uuid's v3, v5 or v6 is given a buffer to write into.
    firm: true
    when:
      any:
        - call: uuid:v3|v5
          where: { argument: 2, is: [truthy, dynamic] }
        - call: uuid:v6
          where: { argument: 1, is: [truthy, dynamic] }
