rules:
  - ids: [GHSA-cm22-4g7w-348p, CVE-2024-43800]
    package: serve-static
    kind: option
    trigger: Static files are served, and a request for a folder is redirected, as it is by default.
    workaround: "Set redirect: false."
    firm: true
    when:
      any:
        - any:
            - { call: serve-static, options: 1 }
            - { call: express:static, options: 1, through: express }
            - { method: useStaticAssets, options: 1, if: { way: nest-on-express }, through: express }
          where: { option: redirect, not-equals: false }
        - { use: express-static-gzip, through: express-static-gzip }
        - { use: swagger-ui-express, through: swagger-ui-express }
        - any: [{ call: "@nestjs/swagger:SwaggerModule.setup" }, { use: "@nestjs/serve-static", through: "@nestjs/serve-static" }]
          if: { way: nest-on-express }
          through: express
