rules:
  - ids: [GHSA-5jpx-9hw9-2fx4]
    package: next-auth
    kind: import
    trigger: Users sign in by a link that is sent by email.
    when:
      use: next-auth:email|nodemailer
