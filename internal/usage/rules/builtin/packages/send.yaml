rules:
  - ids: [GHSA-m6fv-jmcg-4jfg, CVE-2024-43799]
    package: send
    kind: call
    trigger: send itself redirects a request for a folder, as it does where nothing listens for its directory event.
    firm: true
    when:
      use: send
      # Each of these listens for that event, or reaches send only through one that does.
      through: [express, serve-static, express-static-gzip, swagger-ui-express, "@nestjs/platform-express", "@nestjs/serve-static",
        "@fastify/static", fastify-static, "@fastify/swagger-ui"]
