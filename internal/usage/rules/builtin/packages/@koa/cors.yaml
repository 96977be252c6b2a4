rules:
  - ids: [GHSA-qxrj-hx23-xp82, CVE-2023-49803]
    package: "@koa/cors"
    kind: option
    trigger: "@koa/cors is built without an origin."
    firm: true
    when:
      call: "@koa/cors"
      where: { option: origin, is: falsy }
