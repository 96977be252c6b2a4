rules:
  - ids: [GHSA-pxg6-pf52-xh8x, CVE-2024-47764]
    package: cookie
    kind: call
    trigger: A cookie is written whose name, path or domain is not a constant.
    workaround: Take none of the three from a request.
    firm: true
    when:
      any:
        - any:
            - { call: cookie:serialize, options: 2 }
            - { method: cookie, on: express, options: 2, through: express }
            - { method: clearCookie, options: 1, through: express }
            - { call: "@fastify/cookie:serialize", options: 2, through: "@fastify/cookie" }
            - { method: [setCookie, serializeCookie, cookie], on: fastify, options: 2, through: "@fastify/cookie" }
            - { method: clearCookie, options: 1, through: "@fastify/cookie" }
          where: { any: [{ argument: 0, is: dynamic-text }, { option: [path, domain], is: dynamic }] }
          # engine.io and csurf take all three from their settings, once.
          through: ["@nestjs/platform-express", swagger-ui-express, engine.io, socket.io, "@nestjs/platform-socket.io", csurf,
            fastify, fastify-cli, "@nestjs/platform-fastify"]
        - any:
            - { method: inject, on: fastify, where: { option: cookies, is: truthy } }
            - { method: cookies, on: fastify }
            - { use: light-my-request }
          unsure: The names of the cookies in an injected request are not followed.
          through: light-my-request
        - any:
            - { call: express-session, through: express-session }
            - { plugin: "@fastify/cookie", through: "@fastify/cookie" }
          own-input: true
          says: has cookies written under the names in its own settings
