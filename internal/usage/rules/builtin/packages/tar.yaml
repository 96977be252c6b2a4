rules:
  - ids: [GHSA-9ppj-qmqm-q256, CVE-2026-31802, GHSA-qffp-2rhf-9h96, CVE-2026-29786, GHSA-34x7-hfp2-rc4v, CVE-2026-24842,
      GHSA-83g3-92jg-28cx, CVE-2026-26960, GHSA-8qq5-rm4j-mr97, CVE-2026-23745, GHSA-r6q2-hw4h-h46w, CVE-2026-23950,
      GHSA-f5x3-32g6-xq36, CVE-2024-28863, GHSA-3jfq-g458-7qm9, CVE-2021-32804, GHSA-5955-9wpr-37jh, CVE-2021-37713,
      GHSA-9r2w-394v-53qc, CVE-2021-37701, GHSA-qq89-hq3f-393p, CVE-2021-37712, GHSA-r628-mhmh-qjhw, CVE-2021-32803]
    package: tar
    kind: call
    trigger: An archive is extracted to disk. It does harm only if someone else made the archive.
    firm: true
    when:
      use: tar:extract|x|Unpack|UnpackSync|Extract

  - ids: [GHSA-23hp-3jrh-7fpw, CVE-2026-59873, GHSA-8x88-c5mf-7j5w, CVE-2026-59874, GHSA-gvwx-54wh-qm9j, CVE-2026-59875,
      GHSA-vmf3-w455-68vh, CVE-2026-53655, GHSA-w8wr-v893-vjvp, CVE-2026-59871]
    package: tar
    kind: call
    trigger: An existing archive is read, to extract it, list it or add to it. It does harm only if someone else made the archive.
    firm: true
    when:
      any:
        - use: tar:extract|x|list|t|replace|r|update|u|Unpack|UnpackSync|Extract|Parse|Parser|Header|Pax
        # A name that starts with @ stands for the entries of that archive.
        - call: tar:create|c
          where:
            any:
              - { argument: 0, option: "[]", matches: "^@" }
              - { argument: 1, option: "[]", matches: "^@" }

  - ids: [GHSA-r292-9mhp-454m, CVE-2026-73566]
    package: tar
    kind: call
    trigger: An archive is extracted or listed with a list of the members to pick.
    firm: true
    when:
      any:
        - use: tar:filesFilter
        - call: tar:extract|x|list|t
          where:
            any:
              - { argument: 0, is: array }
              - { argument: 1, is-not: [missing, function] }
