rules:
  - ids: [GHSA-8c3j-mm64-257c, CVE-2026-120215]
    package: "@fastify/cors"
    kind: option
    trigger: "@fastify/cors is registered with hook: 'onSend'."
    workaround: Pick another hook, or set preflight to false.
    firm: true
    when:
      any:
        - way: "@fastify/cors"
          where:
            all:
              - { option: hook, equals: onSend }
              # A delegator gives its own preflight.
              - any: [{ option: preflight, not-equals: false }, { option: delegator, is: truthy }]
        - all:
            - way: "@fastify/cors"
              where: { option: hook, equals: onSend }
            - way: fastify-route
              where: { option: config.cors.preflight, is: truthy }
