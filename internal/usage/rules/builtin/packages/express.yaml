rules:
  - ids: [GHSA-qw6h-vgh9-j6wx, CVE-2024-43796]
    package: express
    kind: call
    trigger: res.redirect() is given a target that is not a constant.
    workaround: Check targets against an allow-list.
    firm: true
    when:
      any:
        - method: redirect
          on: express
          where:
            any:
              - all: [{ argument: 0, is: dynamic }, { argument: 1, is: missing }]
              - { argument: 1, is: dynamic }
              - all: [{ argument: 0, is: dynamic-text }, { argument: 1, is: number }]
              # Express takes this target from the Referer header.
              - { argument: 0, equals: back }
              - { argument: 1, equals: back }
        - call: passport:authenticate
          options: 1
          where: { any: [{ option: [successRedirect, failureRedirect], is: dynamic }, { option: successReturnToOrRedirect, is: truthy }] }
          unsure: passport redirects for the app, to a target that is not a constant.
        - use: "@nestjs/common:Redirect"
          unsure: A Nest handler may return the target of its redirect.
          through: "@nestjs/platform-express"

  - ids: [GHSA-rv95-896h-c2vc, CVE-2024-29041]
    package: express
    kind: call
    trigger: res.location() or res.redirect() is given a target that is not a constant.
    workaround: Parse the target with URL before passing it.
    firm: true
    when:
      any:
        - method: [redirect, location]
          on: express
          where:
            any:
              - all: [{ argument: 0, is: dynamic }, { argument: 1, is: missing }]
              - { argument: 1, is: dynamic }
              - all: [{ argument: 0, is: dynamic-text }, { argument: 1, is: number }]
              # Express takes this target from the Referer header.
              - { argument: 0, equals: back }
              - { argument: 1, equals: back }
        - call: passport:authenticate
          options: 1
          where: { any: [{ option: [successRedirect, failureRedirect], is: dynamic }, { option: successReturnToOrRedirect, is: truthy }] }
          unsure: passport redirects for the app, to a target that is not a constant.
        - use: "@nestjs/common:Redirect"
          unsure: A Nest handler may return the target of its redirect.
          through: "@nestjs/platform-express"
