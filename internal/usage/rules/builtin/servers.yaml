# Other servers, their middleware, and clients.

rules:
  - ids: [GHSA-wf5p-g6vw-rhxx, CVE-2023-45857]
    package: axios
    kind: other
    trigger: axios runs in a browser that holds an XSRF-TOKEN cookie, and sends a request to another host.

  - ids: [GHSA-cph5-m8f7-6c5x, CVE-2021-3749]
    package: axios
    kind: always
    trigger: The advisory names no function, so any request by axios counts.

  - ids: [GHSA-4w2v-q235-vp99, CVE-2020-28168]
    package: axios
    kind: other
    trigger: Requests to untrusted URLs are forced through a proxy that is meant to limit where they go.

  - ids: [GHSA-8hc4-vh64-cxmj, CVE-2024-39338]
    package: axios
    kind: other
    trigger: A server passes a path that a user chose as the URL of a request.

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

  - ids: [GHSA-qwcr-r2fm-qrc7, CVE-2024-45590]
    package: body-parser
    kind: call
    trigger: The urlencoded parser is installed, by body-parser, Express or Nest.
    firm: true
    when:
      way: urlencoded

  - ids: [GHSA-qwph-4952-7xr6, CVE-2022-23540]
    package: jsonwebtoken
    kind: call
    trigger: verify is called with no algorithms, and with a key that may be empty.
    firm: true
    when:
      any:
        - call: jsonwebtoken:verify
          options: 2
          where:
            all:
              - { option: algorithms, is: falsy }
              - { argument: 1, is: [falsy, dynamic, function] }
        - way: jsonwebtoken-wrapper
          unsure: Another package calls verify for the app, and what it passes is not followed.

  - ids: [GHSA-hjrf-2m68-5959, CVE-2022-23541]
    package: jsonwebtoken
    kind: call
    trigger: verify is given a function as its key, which serves both symmetric and asymmetric keys.
    firm: true
    when:
      any:
        - call: jsonwebtoken:verify
          where: { argument: 1, is: function }
        - call: passport-jwt:Strategy
          where: { option: secretOrKeyProvider, is: truthy }
          unsure: passport-jwt is given a function that picks the key.
          through: passport-jwt
        - use: [koa-jwt, express-jwt, "@nestjs/jwt"]
          unsure: Another package calls verify for the app, and what it passes is not followed.
          through: [koa-jwt, express-jwt, "@nestjs/jwt"]

  - ids: [GHSA-8cf7-32gw-wr33, CVE-2022-23539]
    package: jsonwebtoken
    kind: other
    trigger: An asymmetric key is paired with an algorithm that is made for another key type or curve.

  - ids: [GHSA-6g6m-m6h5-w9gf, CVE-2020-15084]
    package: express-jwt
    kind: option
    trigger: express-jwt is built without algorithms, and its secret comes from a provider such as jwks-rsa.
    workaround: List the algorithms.
    firm: true
    when:
      call: express-jwt
      where:
        all:
          - { option: algorithms, is: falsy }
          - any: [{ option: secret, is: function }, { option: secret, from: jwks-rsa }]

  - ids: [GHSA-3h5v-q93c-6h6q, CVE-2024-37890]
    package: ws
    kind: call
    trigger: A WebSocket server is created with ws.
    workaround: Lower the header size limit, or set maxHeadersCount to 0.
    firm: true
    when:
      use: [ws:WebSocketServer|Server, ws:WebSocket.Server|WebSocketServer]

  - ids: [GHSA-6fc8-4gx4-v693, CVE-2021-32640]
    package: ws
    kind: call
    trigger: A WebSocket server is created with ws.
    workaround: Lower the header size limit.
    firm: true
    when:
      use: [ws:WebSocketServer|Server, ws:WebSocket.Server|WebSocketServer]

  - ids: [GHSA-m7xq-9374-9rvx, CVE-2024-53900]
    package: mongoose
    kind: option
    trigger: A populate has a match filter that can hold untrusted keys.
    when:
      method: populate
      on: mongoose
      where: { option: ['[].match', '[].populate.[].match'], is: truthy }

  - ids: [GHSA-vg7j-7cwx-8wgw, CVE-2025-23061]
    package: mongoose
    kind: option
    trigger: A populate has a match filter that can hold untrusted keys at any depth.
    when:
      method: populate
      on: mongoose
      where: { option: ['[].match', '[].populate.[].match'], is: truthy }

  - ids: [GHSA-f825-f98c-gj3g, CVE-2022-2564]
    package: mongoose
    kind: call
    trigger: A schema's path() or add() is given a name that is not a constant.
    when:
      call: "mongoose:Schema().path|add"
      where: { argument: 0, is: dynamic }

  - ids: [GHSA-2234-fmw7-43wr, CVE-2024-48913]
    package: hono
    kind: import
    trigger: The csrf middleware of hono/csrf is used.
    firm: true
    when:
      use: hono:csrf

  - ids: [GHSA-rpfr-3m35-5vx5, CVE-2024-43787]
    package: hono
    kind: import
    trigger: The csrf middleware of hono/csrf is used.
    firm: true
    when:
      use: hono:csrf

  - ids: [GHSA-3mpf-rcc7-5347, CVE-2024-32869]
    package: hono
    kind: import
    trigger: serveStatic of hono/deno is used.
    firm: true
    when:
      use: hono:deno.serveStatic

  - ids: [GHSA-f6gv-hh8j-q8vq, CVE-2023-50710]
    package: hono
    kind: other
    trigger: TrieRouter does the routing, by choice or because a pattern makes Hono fall back to it.
    workaround: Do not select TrieRouter.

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

  - ids: [GHSA-qxrj-hx23-xp82, CVE-2023-49803]
    package: "@koa/cors"
    kind: option
    trigger: "@koa/cors is built without an origin."
    firm: true
    when:
      call: "@koa/cors"
      where: { option: origin, is: falsy }

  - ids: [GHSA-4pg4-qvpc-4q3h, CVE-2025-47944]
    package: multer
    kind: always
    trigger: Any route with multer's middleware is exposed, Nest's file interceptors included.
    firm: true

  - ids: [GHSA-9wcg-jrwf-8gg7, CVE-2020-7699]
    package: express-fileupload
    kind: option
    trigger: express-fileupload is built with parseNested.
    firm: true
    when:
      call: express-fileupload
      where: { option: parseNested, is: truthy }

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

  - ids: [GHSA-w7rc-rwvf-8q5r, CVE-2020-15168]
    package: node-fetch
    kind: option
    trigger: A fetch has the size option, and may follow redirects.
    firm: true
    when:
      call: [node-fetch, node-fetch:Request]
      options: 1
      where:
        all:
          - { option: size, is: truthy }
          - { option: redirect, not-equals: [manual, error] }

  - ids: [GHSA-r683-j2x4-v87g, CVE-2022-0235]
    package: node-fetch
    kind: other
    trigger: A request carries credentials in its headers, and can be redirected to another site.

  - ids: [GHSA-9h6g-pr28-7cqp]
    package: nodemailer
    kind: option
    trigger: "A message has attachDataUrls, or an attachment that is an untrusted data: URL."
    when:
      any:
        - method: sendMail
        - call: nodemailer:createTransport
          options: 1
      where: { option: attachDataUrls, is: truthy }

  - ids: [GHSA-jr5f-v2jv-69x6, CVE-2025-27152]
    package: axios
    kind: other
    trigger: A client with a baseURL is given a path that a user chose, which may be an absolute URL.

  - ids: [GHSA-4hjh-wcwx-xvwj, CVE-2025-58754]
    package: axios
    kind: other
    trigger: "On Node, axios is given a URL that a user chose, which may be a data: URL."

  - ids: [GHSA-43fc-jf86-j433, CVE-2026-25639]
    package: axios
    kind: other
    trigger: axios is given a configuration that was parsed from untrusted JSON.

  - ids: [GHSA-g5hg-p3ph-g8qg, CVE-2025-48997]
    package: multer
    kind: always
    trigger: Any route with multer's middleware is exposed, Nest's file interceptors included.
    firm: true
