rules:
  - ids: [GHSA-35jh-r3h4-6jhm, CVE-2021-23337, GHSA-r5fr-rjxr-66jc, CVE-2026-4800]
    package: [lodash, lodash-es, lodash.template]
    kind: call
    trigger: lodash's template is used.
    firm: true
    when:
      any:
        - use: lodash:template
          through: ["@nestjs/config", "@nestjs/swagger"]
        - method: make
          on: knex
          if: { use: knex }
          own-input: true
          says: may have knex fill in the template of a migration or a seed
          through: knex

  - ids: [GHSA-xxjr-mmjv-4gpg, CVE-2025-13465, GHSA-f23m-r3pf-42rh, CVE-2026-2950]
    package: [lodash, lodash-es, lodash.unset, lodash.omit]
    kind: call
    trigger: lodash's unset or omit is used; harm needs an untrusted path.
    firm: true
    when:
      any:
        - use: lodash:unset|omit
          # Old versions of knex omit only the columns that a migration names.
          through: ["@nestjs/config", knex]
        - use: "@nestjs/swagger"
          own-input: true
          says: uses @nestjs/swagger, which omits keys from the metadata of decorators
          through: "@nestjs/swagger"
        - use: lodash:pullAt|remove|dissoc|dissocPath|omitAll
          unsure: This function reaches the same code inside lodash.

  - ids: [GHSA-p6mc-m468-83gw, CVE-2020-8203]
    package: [lodash, lodash-es, lodash.pick, lodash.set, lodash.setwith, lodash.update, lodash.updatewith, lodash.zipobjectdeep]
    kind: call
    trigger: lodash's pick, set, setWith, update, updateWith or zipObjectDeep is used; harm needs untrusted property names.
    firm: true
    when:
      any:
        - use: lodash:pick|set|setWith|update|updateWith|zipObjectDeep
        - use: lodash:pickBy|omitBy|assoc|assocPath|pickAll
          unsure: This function reaches the same code inside lodash.

  - ids: [GHSA-29mw-wpgm-hmr9, CVE-2020-28500]
    package: [lodash, lodash-es, lodash.trim, lodash.trimend, lodash.tonumber]
    kind: call
    trigger: lodash's trim, trimEnd or toNumber is used. Many of its other functions call toNumber.
    when:
      use: lodash:trim|trimEnd|toNumber

  - ids: [GHSA-jf85-cpcp-j695, CVE-2019-10744]
    package: [lodash, lodash-es, lodash.defaultsdeep]
    kind: call
    trigger: lodash's defaultsDeep is used.
    firm: true
    when:
      any:
        - use: lodash:defaultsDeep
        - use: lodash:defaultsDeepAll
          unsure: This function reaches the same code inside lodash.

  - ids: [GHSA-4xc9-xhrj-v574, CVE-2018-16487, GHSA-fvqr-27wr-82fm, CVE-2018-3721]
    package: [lodash, lodash-es, lodash.merge, lodash.mergewith, lodash.defaultsdeep]
    kind: call
    trigger: lodash's merge, mergeWith or defaultsDeep is used.
    firm: true
    when:
      any:
        - use: lodash:merge|mergeWith|defaultsDeep
        - use: lodash:mergeAll|mergeAllWith|defaultsDeepAll
          unsure: This function reaches the same code inside lodash.
