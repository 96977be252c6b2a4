rules:
  - ids: [GHSA-48c2-rrv3-qjmp, CVE-2026-33532]
    package: yaml
    kind: call
    trigger: YAML that is not a constant is parsed.
    firm: true
    when:
      any:
        - call: yaml:parse|parseDocument|parseAllDocuments|parseCST
          where: { argument: 0, is: dynamic }
        - use: yaml:Composer|Parser
        # In its other mode it only writes YAML.
        - plugin: "@fastify/swagger"
          where: { option: mode, equals: static }
          unsure: In static mode, @fastify/swagger parses the specification's file if that is YAML.
          through: "@fastify/swagger"
