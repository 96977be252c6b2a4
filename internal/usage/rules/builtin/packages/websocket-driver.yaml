rules:
  - ids: [GHSA-xv26-6w52-cph6, CVE-2026-54466, GHSA-mp7j-qc5w-4988, CVE-2026-54490]
    package: websocket-driver
    kind: always
    trigger: WebSocket messages are read from a peer that may be hostile.
    firm: true
