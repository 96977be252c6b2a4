rules:
  - ids: [GHSA-v923-w3x8-wh69, CVE-2022-25896]
    package: passport
    kind: call
    trigger: "Login sessions are used: passport.session(), req.login(), or authenticate without session: false."
    when:
      any:
        - use: passport:session
        - call: passport:authenticate
          options: 1
          where: { option: session, not-equals: false }
        - method: [login, logIn]
          on: express
          unsure: This may be passport's req.login().
