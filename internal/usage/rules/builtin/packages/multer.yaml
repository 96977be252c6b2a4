rules:
  - ids: [GHSA-4pg4-qvpc-4q3h, CVE-2025-47944]
    package: multer
    kind: always
    trigger: Any route with multer's middleware is exposed, Nest's file interceptors included.
    firm: true

  - ids: [GHSA-g5hg-p3ph-g8qg, CVE-2025-48997, GHSA-44fp-w29j-9vj5, CVE-2025-47935, GHSA-fjgf-rc76-4x9p, CVE-2025-7338,
      GHSA-v52c-386h-88mc, CVE-2026-2359, GHSA-xf7r-hgr6-v32p, CVE-2026-3304, GHSA-5528-5vmv-3xc2, CVE-2026-3520,
      GHSA-72gw-mp4g-v24j, CVE-2026-5079, GHSA-3p4h-7m6x-2hcm, CVE-2026-5038]
    package: multer
    kind: always
    trigger: Any route with multer's middleware is exposed, Nest's file interceptors included.
    firm: true
