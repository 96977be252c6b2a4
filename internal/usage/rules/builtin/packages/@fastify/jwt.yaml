rules:
  - ids: [GHSA-j4cx-787j-xjqg, CVE-2026-18500]
    package: "@fastify/jwt"
    kind: call
    trigger: request.jwtVerify() is given options with key or verify.key.
    firm: true
    when:
      any:
        - method: [jwtVerify, "*JwtVerify"]
          where: { option: [key, verify.key], is: present }
        - plugin: "@fastify/jwt"
          where: { option: jwtVerify, is: truthy }
          unsure: The plugin gives jwtVerify another name, which is not followed.
