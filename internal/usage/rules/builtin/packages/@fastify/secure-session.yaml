rules:
  - ids: [GHSA-4cgq-x5f7-r8jv, CVE-2026-117549]
    package: "@fastify/secure-session"
    kind: option
    trigger: "@fastify/secure-session is registered with cookie.signed: true."
    workaround: Retire sessions by changing the encryption key, not just the signing secret.
    firm: true
    when:
      way: "@fastify/secure-session"
      where: { option: ['[].cookie.signed', '[].cookieOptions.signed'], equals: true }

  - ids: [GHSA-9wwp-q7wq-jx35, CVE-2024-31999]
    package: "@fastify/secure-session"
    kind: always
    trigger: Any app that relies on deleting a session to end it is exposed, since an old cookie still decrypts.
    workaround: Store a last-update time in the session and refuse old ones; make the cookie HTTP-only.
    firm: true
