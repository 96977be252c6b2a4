rules:
  - ids: [GHSA-4pg4-qvpc-4q3h, CVE-2025-47944]
    package: multer
    kind: always
    trigger: Any route with multer's middleware is exposed, Nest's file interceptors included.
    firm: true

  - ids: [GHSA-g5hg-p3ph-g8qg, CVE-2025-48997]
    package: multer
    kind: always
    trigger: Any route with multer's middleware is exposed, Nest's file interceptors included.
    firm: true
