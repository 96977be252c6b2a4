rules:
  - ids: [GHSA-25hc-qcg6-38wj, CVE-2024-38355, GHSA-fxwf-4rqh-v8g3, CVE-2020-28481, GHSA-qv2v-m59f-v5fw, CVE-2017-16031]
    package: socket.io
    kind: always
    trigger: Any Socket.IO server is exposed, as it is set up by default.
    firm: true
