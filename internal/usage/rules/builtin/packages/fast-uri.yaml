rules:
  - ids: [GHSA-7p8r-x3mc-p8w7, CVE-2026-18446, GHSA-4c8g-83qw-93j6, CVE-2026-13676, GHSA-v2hh-gcrm-f6hx, CVE-2026-16221,
      GHSA-5jgf-p345-68v8, CVE-2026-75931, GHSA-f65p-4m7j-42xc, CVE-2026-75975, GHSA-fph4-wmhf-6fwf, CVE-2026-75899,
      GHSA-jqff-g426-hqxp, CVE-2026-76172, GHSA-58mr-gqgx-xq4g, CVE-2026-84394, GHSA-qw65-cvwx-89v3, CVE-2026-84292,
      GHSA-hrr3-gc8f-f4qj, CVE-2026-86472, GHSA-w74x-v6f9-j3xg, CVE-2026-110306, GHSA-wjr9-j795-jxcr, CVE-2026-110180,
      GHSA-xhq7-xmqj-769h, CVE-2026-110095]
    package: fast-uri
    kind: call
    trigger: fast-uri reads or writes a URL from outside, whose scheme, host or path is then trusted.
    firm: true
    when:
      any:
        - call: fast-uri:parse|serialize|resolve|resolveComponent|resolveComponents|normalize|equal
          where: { any: [{ argument: 0, is: [dynamic, object] }, { argument: 1, is: dynamic-text }] }
        - way: foreign-schema
        - any:
            - way: fastify
            - command: '\bfastify start\b|(^|[\s;&|])serve\s'
            - call: [ajv, fast-json-stringify, env-schema]
            - plugin: ["@fastify/env", "@fastify/swagger"]
          own-input: true
          says: has the ids and references of its own schemas resolved by fast-uri

  - ids: [GHSA-q3j6-qgpj-74h6, CVE-2026-6321, GHSA-v39h-62p7-jpjc, CVE-2026-6322]
    package: fast-uri
    kind: call
    trigger: fast-uri normalizes or compares a URL from outside, before its host or path is checked.
    firm: true
    when:
      any:
        - call: fast-uri:normalize|equal
          where: { any: [{ argument: 0, is: [dynamic, object] }, { argument: 1, is: dynamic-text }] }
        - call: fast-uri:parse|serialize|resolve|resolveComponent|resolveComponents
          where: { any: [{ argument: 0, is: [dynamic, object] }, { argument: 1, is: dynamic-text }] }
          unsure: This function decodes a URL with the same code.
        - way: foreign-schema

  - ids: [GHSA-333x-w4r6-6crp, CVE-2026-110725]
    package: fast-uri
    kind: option
    trigger: "fast-uri is called with reference: 'suffix'."
    workaround: Do not use that option on text from outside.
    firm: true
    when:
      call: fast-uri:serialize|normalize|resolve|resolveComponent|resolveComponents|equal
      where: { any: [{ argument: 1, option: reference, equals: suffix }, { argument: 2, option: reference, equals: suffix }] }
