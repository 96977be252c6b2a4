rules:
  - ids: [GHSA-2g4f-4pwh-qvx6, CVE-2025-69873]
    package: ajv
    kind: option
    trigger: Ajv runs with the $data option, so that a schema can take a pattern from the data.
    workaround: Take no pattern from $data.
    firm: true
    when:
      any:
        - call: [ajv, ajv-draft-04]
          where: { option: $data, is: truthy }
          through: [ajv-draft-04, env-schema, "@fastify/env"]
        - way: fastify
          where: { option: [ajv.customOptions.$data, serializerOpts.ajv.$data], is: truthy }
        - call: fast-json-stringify
          options: 1
          where: { option: ajv.$data, is: truthy }
          through: fast-json-stringify
        - use: ["@fastify/ajv-compiler", "@fastify/fast-json-stringify-compiler"]
          unsure: The options that this compiler is given are not followed.
          through: ["@fastify/ajv-compiler", "@fastify/fast-json-stringify-compiler"]

  - ids: [GHSA-v88g-cgmw-v5xw, CVE-2020-15366]
    package: ajv
    kind: call
    trigger: Ajv compiles a schema from outside.
    firm: true
    when:
      any:
        - way: foreign-schema
        - any: [{ way: fastify }, { call: [ajv, fast-json-stringify, env-schema] }, { plugin: "@fastify/env" }]
          own-input: true
          says: has its own schemas compiled by Ajv
