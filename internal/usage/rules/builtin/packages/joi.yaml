rules:
  - ids: [GHSA-q7cg-457f-vx79, CVE-2026-48038]
    package: joi
    kind: call
    trigger: A recursive schema, made with Joi's link, validates deeply nested input.
    workaround: Catch the RangeError that validate throws.
    firm: true
    when:
      any:
        - use: joi:link
        - use: joi:build|defaults|extend|types
          unsure: The schemas that this gives may have links.
