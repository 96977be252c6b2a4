rules:
  - ids: [GHSA-xmf8-cvqr-rfgj, CVE-2026-73418]
    package: "@auth/core"
    kind: call
    trigger: getToken reads the Authorization header of an untrusted request, and throws if it is malformed.
    workaround: Catch what getToken throws.
    firm: true
    when:
      any:
        - use: "@auth/core:getToken"
        - use: next-auth:getToken
          through: next-auth

  - ids: [GHSA-7rqj-j65f-68wh, CVE-2026-73420]
    package: "@auth/core"
    kind: import
    trigger: Users sign in by a link in an email, and the provider has no normalizeIdentifier of its own.
    when:
      any:
        - use: "@auth/core:email|nodemailer|resend|sendgrid|postmark|mailgun|loops|forwardemail"
        - use: next-auth:email|nodemailer|resend|sendgrid|postmark|mailgun|loops|forwardemail
          through: next-auth

  - ids: [GHSA-x445-f3h2-j279, CVE-2026-73419]
    package: "@auth/core"
    kind: other
    trigger: Users can sign in with several OAuth providers, one of which may be given another's state, nonce or PKCE cookie.
