rules:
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
