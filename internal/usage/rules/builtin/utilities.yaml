# Libraries of functions.

rules:
  - ids: [GHSA-35jh-r3h4-6jhm, CVE-2021-23337, GHSA-r5fr-rjxr-66jc, CVE-2026-4800]
    package: [lodash, lodash-es, lodash.template]
    kind: call
    trigger: lodash's template is used.
    firm: true
    when:
      use: lodash:template

  - ids: [GHSA-xxjr-mmjv-4gpg, CVE-2025-13465, GHSA-f23m-r3pf-42rh, CVE-2026-2950]
    package: [lodash, lodash-es, lodash.unset, lodash.omit]
    kind: call
    trigger: lodash's unset or omit is used; harm needs an untrusted path.
    firm: true
    when:
      any:
        - use: lodash:unset|omit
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

  - ids: [GHSA-4xc9-xhrj-v574, CVE-2018-16487]
    package: [lodash, lodash-es, lodash.merge, lodash.mergewith, lodash.defaultsdeep]
    kind: call
    trigger: lodash's merge, mergeWith or defaultsDeep is used.
    firm: true
    when:
      any:
        - use: lodash:merge|mergeWith|defaultsDeep
        - use: lodash:mergeAll|mergeAllWith|defaultsDeepAll
          unsure: This function reaches the same code inside lodash.

  - ids: [GHSA-cf4h-3jhx-xvhq, CVE-2021-23358]
    package: underscore
    kind: call
    trigger: underscore's template is used, above all with a variable setting.
    firm: true
    when:
      use: underscore:template

  - ids: [GHSA-wc69-rhjr-hc9g, CVE-2022-31129]
    package: moment
    kind: call
    trigger: A string that is not a constant is parsed with no format, as in moment(value).
    workaround: Cap the length of date strings, at 200 characters for example.
    firm: true
    when:
      any:
        - call: [moment, "moment:utc|parseZone"]
          where:
            all:
              - { argument: 0, is: dynamic-text, not-from: moment }
              - any: [{ argument: 1, is: [missing, boolean] }, { argument: 1, from: moment }]
        - call: [moment:tz, "moment:**.isBefore|isAfter|isSame|isSameOrBefore|isSameOrAfter|isBetween|diff|from|to|calendar"]
          where: { argument: 0, is: dynamic-text, not-from: moment }
          unsure: This method parses a string if it is given one.

  - ids: [GHSA-8hfj-j24r-96c4, CVE-2022-24785]
    package: moment
    kind: call
    trigger: On Node, moment is given a locale name that is not a constant, as in moment.locale(name).
    workaround: Check locale names first.
    when:
      call: "moment:**.locale|lang|localeData|updateLocale|defineLocale"
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-8j8c-7jfh-h6hx]
    package: js-yaml
    kind: call
    trigger: js-yaml's load is called, and not safeLoad.
    workaround: Call safeLoad.
    firm: true
    when:
      use: js-yaml:load|loadAll

  - ids: [GHSA-2pr6-76vf-7546]
    package: js-yaml
    kind: always
    trigger: Any parsing of untrusted YAML is exposed.
    firm: true

  - ids: [GHSA-mh29-5h37-fv8m, CVE-2025-64718]
    package: js-yaml
    kind: call
    trigger: js-yaml parses YAML. An app that only dumps it is not exposed.
    workaround: Start Node with --disable-proto=delete.
    firm: true
    when:
      use: js-yaml:load|loadAll|safeLoad|safeLoadAll

  - ids: [GHSA-c2qf-rxjj-qqgw, CVE-2022-25883]
    package: semver
    kind: call
    trigger: A range that is not a constant is parsed, by new Range or by a function such as satisfies.
    when:
      any:
        - call: semver:Range|validRange|minVersion|intersects|subset|toComparators
          where: { argument: 0, is: dynamic }
        - call: semver:satisfies|maxSatisfying|minSatisfying|gtr|ltr|outside|intersects|subset|simplifyRange
          where: { argument: 1, is: dynamic }

  - ids: [GHSA-xx4c-jj58-r7x6]
    package: validator
    kind: call
    trigger: validator's trim or rtrim is used, directly or as a step of express-validator.
    firm: true
    when:
      any:
        - use: validator:trim|rtrim|isMailtoURI
          # class-validator calls only the functions that check, none that clean.
          through: class-validator
        - use: "express-validator:**.trim|rtrim"
          through: express-validator
        - use: express-validator:checkSchema
          unsure: The steps in a schema of express-validator are not followed.
          through: express-validator

  - ids: [GHSA-qgmg-gppg-76g5, CVE-2021-3765]
    package: validator
    kind: always
    trigger: The advisory names no function, so any use of validator counts.

  - ids: [GHSA-3965-hpx2-q597, CVE-2024-36361]
    package: pug
    kind: call
    trigger: >-
      pug's compileClient, compileFileClient or compileClientWithDependenciesTracked is given a name that is not a constant.
    firm: true
    when:
      call: pug:compileClient|compileFileClient|compileClientWithDependenciesTracked
      options: 1
      where: { option: name, is: dynamic }

  - ids: [GHSA-mwcw-c2x4-8c55, CVE-2024-55565]
    package: nanoid
    kind: call
    trigger: The generator is given a size that may not be an integer.
    firm: true
    when:
      any:
        - call: [nanoid, "nanoid:random", "nanoid:customAlphabet|customRandom()"]
          where: { argument: 0, is-not: [missing, integer] }
        - call: nanoid:customAlphabet|customRandom
          where: { argument: 1, is-not: [missing, integer] }

  - ids: [GHSA-m95q-7qp3-xv42, CVE-2023-4316]
    package: zod
    kind: call
    trigger: A schema validates e-mail addresses, as z.string().email() does.
    firm: true
    when:
      call: "zod:**.email"

  - ids: [GHSA-xwcq-pm8m-c4vf, CVE-2023-46233]
    package: crypto-js
    kind: call
    trigger: PBKDF2 is used with its default hash or its default number of iterations.
    workaround: Ask for SHA-256 and 250,000 rounds or more.
    firm: true
    when:
      any:
        - call: crypto-js:PBKDF2
          options: 2
          where: { option: [hasher, iterations], is: missing }
        - use: crypto-js:algo.PBKDF2
          unsure: The settings of algo.PBKDF2 are not followed.

  - ids: [GHSA-952p-6rrq-rcjv, CVE-2024-4067]
    package: micromatch
    kind: call
    trigger: micromatch's braces is given an untrusted pattern.
    when:
      call: micromatch:braces|braceExpand
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-9965-vmph-33xx, CVE-2025-56200]
    package: validator
    kind: call
    trigger: validator's isURL is used, directly or through class-validator or express-validator.
    firm: true
    when:
      any:
        - use: validator:isURL
        - use: class-validator:IsUrl|isURL
          through: class-validator
        - use: "express-validator:**.isURL"
          through: express-validator
        - use: [express-validator:checkSchema, class-validator:registerSchema]
          unsure: The steps in a schema are not followed.

  - ids: [GHSA-vghf-hv5q-vc2g, CVE-2025-12758]
    package: validator
    kind: call
    trigger: validator's isLength is used, directly or through class-validator or express-validator.
    firm: true
    when:
      any:
        - use: validator:isLength
        - use: class-validator:Length|MinLength|MaxLength|length|minLength|maxLength
          through: class-validator
        - use: "express-validator:**.isLength"
          through: express-validator
        - use: [express-validator:checkSchema, class-validator:registerSchema]
          unsure: The steps in a schema are not followed.
