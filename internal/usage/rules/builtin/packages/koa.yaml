rules:
  - ids: [GHSA-593f-38f6-jp5m, CVE-2025-25200]
    package: koa
    kind: option
    trigger: Koa's app.proxy is on, so that it parses the forwarded host and protocol.
    firm: true
    when:
      any:
        - call: koa
          where: { option: proxy, is: truthy }
        - assign: koa:().proxy
          as: proxy
          where: { option: proxy, is: truthy }
