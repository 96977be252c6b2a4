rules:
  - ids: [GHSA-mf6x-hrgr-658f, CVE-2022-25967, GHSA-xrh7-m5pp-39r6, CVE-2023-23630]
    package: eta
    kind: always
    trigger: Eta renders a view for Express with untrusted data, which can replace Eta's settings.
