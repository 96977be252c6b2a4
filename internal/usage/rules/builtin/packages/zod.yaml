rules:
  - ids: [GHSA-m95q-7qp3-xv42, CVE-2023-4316]
    package: zod
    kind: call
    trigger: A schema validates e-mail addresses, as z.string().email() does.
    firm: true
    when:
      call: "zod:**.email"
