rules:
  - ids: [GHSA-36xv-jgw5-4q75, CVE-2026-35515]
    package: "@nestjs/core"
    kind: call
    trigger: A handler sends server-sent events, with @Sse(). Harm needs a type or id from outside.
    workaround: Keep line breaks out of an event's type and id.
    firm: true
    when:
      use: ["@nestjs/common:Sse", "@nestjs/core:SseStream"]
