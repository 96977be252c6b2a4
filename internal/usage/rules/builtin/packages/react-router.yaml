rules:
  - ids: [GHSA-wrjc-x8rr-h8h6, CVE-2026-53669]
    package: react-router
    kind: other
    trigger: Link or useNavigate is given a path that someone else chose.
