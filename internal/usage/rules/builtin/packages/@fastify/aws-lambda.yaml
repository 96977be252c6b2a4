rules:
  - ids: [GHSA-m93c-jj3f-68ph, CVE-2026-18248]
    package: "@fastify/aws-lambda"
    kind: call
    trigger: Code reads request.awsLambda to decide identity or access.
    firm: true
    when:
      property: awsLambda
