rules:
  - ids: [GHSA-273r-mgr4-v34f, CVE-2022-21676, GHSA-j4f2-536g-r55m, CVE-2020-36048, GHSA-q9mw-68c2-j6m5, CVE-2023-31125,
      GHSA-r7qp-cfhv-p84w, CVE-2022-41940, GHSA-r635-g3xr-vw7x, CVE-2026-59725]
    package: engine.io
    kind: always
    trigger: Any Engine.IO or Socket.IO server is exposed.
    firm: true
