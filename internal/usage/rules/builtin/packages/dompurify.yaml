rules:
  - ids: [GHSA-39q2-94rc-95cp, CVE-2026-65903, GHSA-h7mw-gpvr-xq4m, CVE-2026-41240]
    package: dompurify
    kind: option
    trigger: ADD_TAGS is a function, which then overrules FORBID_TAGS.
    workaround: Give ADD_TAGS a list.
    firm: true
    when:
      way: dompurify-settings
      where: { option: ADD_TAGS, is: function }

  - ids: [GHSA-cjmm-f4jc-qw8r, CVE-2026-65912]
    package: dompurify
    kind: option
    trigger: ADD_ATTR is a function, and the URLs in what it allows go unchecked.
    workaround: Give ADD_ATTR a list.
    firm: true
    when:
      way: dompurify-settings
      where: { option: ADD_ATTR, is: function }

  - ids: [GHSA-cj63-jhhr-wcxv, CVE-2026-65913]
    package: dompurify
    kind: option
    trigger: USE_PROFILES is set, and another flaw has polluted Array.prototype.
    firm: true
    when:
      way: dompurify-settings
      where: { option: USE_PROFILES, is: truthy }

  - ids: [GHSA-crv5-9vww-q3g8, CVE-2026-41239, GHSA-gvmj-g25r-r7wr, CVE-2026-65900, GHSA-vhxf-7vqr-mrjg, CVE-2025-26791]
    package: dompurify
    kind: option
    trigger: SAFE_FOR_TEMPLATES is relied on to take out template expressions.
    firm: true
    when:
      way: dompurify-settings
      where: { option: SAFE_FOR_TEMPLATES, is: truthy }

  - ids: [GHSA-55q2-fjhq-7xh7, GHSA-hpcv-96wg-7vj8, CVE-2026-49458, GHSA-r47g-fvhr-h676, CVE-2026-49459, GHSA-rp9w-3fw7-7cwq,
      CVE-2026-49978, GHSA-x4vx-rjvf-j5p4, CVE-2026-65901]
    package: dompurify
    kind: option
    trigger: An untrusted node is sanitized with IN_PLACE.
    when:
      way: dompurify-settings
      where: { option: IN_PLACE, is: truthy }

  - ids: [GHSA-vxr8-fq34-vvx9, CVE-2026-65899]
    package: dompurify
    kind: option
    trigger: A TRUSTED_TYPES_POLICY is set, and stays in force for later calls.
    when:
      way: dompurify-settings
      where: { option: TRUSTED_TYPES_POLICY, is: truthy }

  - ids: [GHSA-76mc-f452-cxcm, CVE-2026-65902, GHSA-c2j3-45gr-mqc4, GHSA-cmwh-pvxp-8882, CVE-2026-65898]
    package: dompurify
    kind: call
    trigger: A hook changes what is allowed, or is relied on to see each element.
    when:
      use: [dompurify:addHook, dompurify:().addHook]

  - ids: [GHSA-h8r8-wccr-v5f2, CVE-2026-65914, GHSA-v2wj-7wpq-c8vv, CVE-2026-0540, GHSA-v8jm-5vwx-cfxm, CVE-2025-15599,
      GHSA-v9jr-rg53-9pgp, CVE-2026-41238, GHSA-gx9m-whjm-85jf, CVE-2024-47875, GHSA-mmhx-hmjr-r674, CVE-2024-45801]
    package: dompurify
    kind: always
    trigger: Untrusted HTML is sanitized and then put in a page. No option is needed.
    firm: true
