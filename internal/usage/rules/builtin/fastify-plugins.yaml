# Fastify's plugins.

rules:
  - ids: [GHSA-8c3j-mm64-257c, CVE-2026-120215]
    package: "@fastify/cors"
    kind: option
    trigger: "@fastify/cors is registered with hook: 'onSend'."
    workaround: Pick another hook, or set preflight to false.
    firm: true
    when:
      any:
        - way: "@fastify/cors"
          where:
            all:
              - { option: hook, equals: onSend }
              # A delegator gives its own preflight.
              - any: [{ option: preflight, not-equals: false }, { option: delegator, is: truthy }]
        - all:
            - way: "@fastify/cors"
              where: { option: hook, equals: onSend }
            - way: fastify-route
              where: { option: config.cors.preflight, is: truthy }

  - ids: [GHSA-4cgq-x5f7-r8jv, CVE-2026-117549]
    package: "@fastify/secure-session"
    kind: option
    trigger: "@fastify/secure-session is registered with cookie.signed: true."
    workaround: Retire sessions by changing the encryption key, not just the signing secret.
    firm: true
    when:
      way: "@fastify/secure-session"
      where: { option: ['[].cookie.signed', '[].cookieOptions.signed'], equals: true }

  - ids: [GHSA-h3vp-4jfr-v364, CVE-2026-120213]
    package: "@fastify/http-proxy"
    kind: option
    trigger: >-
      @fastify/http-proxy is registered with a :parameter in its prefix, and one in rewritePrefix or in the path of upstream.
    firm: true
    when:
      way: "@fastify/http-proxy"
      where:
        all:
          - { prefix: true, matches: ':' }
          - any:
              - { option: rewritePrefix, matches: ':\w' }
              - all:
                  - { option: upstream, matches: '[^/:]/([^/].*)?:\w' }
                  - { option: rewritePrefix, is: falsy }

  - ids: [GHSA-hr26-gmr2-pwcv, CVE-2026-120214]
    package: "@fastify/http-proxy"
    kind: other
    trigger: A proxy confines clients to part of an upstream that reads a backslash as a separator.

  - ids: [GHSA-vp2r-3vgv-32g9, CVE-2026-117518]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any forwarding of a path that the client chose is exposed, by reply.from() or by @fastify/http-proxy.
    firm: true

  - ids: [GHSA-5849-5m6q-9632, CVE-2026-117531]
    package: "@fastify/multipart"
    kind: call
    trigger: >-
      A handler takes a file part from request.parts(), files() or file(), and awaits something else before it reads the part.
    when:
      all:
        - any:
            - method: [parts, files, file]
              on: fastify
              where: { awaits-before: [file, toBuffer] }
              says: takes a file part, and awaits something else before reading it
            - method: [parts, files, file]
              on: fastify
              unsure: The handler takes a file part, and whether it reads it at once is not followed.
        - way: "@fastify/multipart"

  - ids: [GHSA-wjm9-696x-9549, CVE-2026-135264]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use() is given an array of paths that holds another array.
    workaround: Flatten the array, or authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where: { option: '*', is: array }
        - plugin: "@fastify/express"

  - ids: [GHSA-f9qf-hfc5-7xpj, CVE-2026-135279]
    package: "@fastify/express"
    kind: call
    trigger: >-
      fastify.use() mounts an Express router that has middleware on a path with a parameter, or is given an unanchored RegExp.
    workaround: Authenticate in a Fastify hook, mount on a fixed parent path, or forbid empty params by schema.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
              where: { option: '[]', is: regexp, not-matches: '^/\^' }
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-w877-hjcp-88rc, CVE-2026-133120]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn) or inside an Express router.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-gcf6-j9m3-p97x, CVE-2026-133250]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn).
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  - ids: [GHSA-f44m-4qwg-5587, CVE-2026-129504]
    package: "@fastify/express"
    kind: call
    trigger: >-
      fastify.use(path, fn) runs inside a plugin with a prefix, and the prefix ends in a slash or the path does not start with one.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where:
            any:
              - { prefix: true, matches: './$' }
              - all: [{ option: '[]', matches: '^[^/]' }, { prefix: true, matches: '[^/]' }]
        - plugin: "@fastify/express"

  - ids: [GHSA-84w6-xrf3-f8q8, CVE-2026-133867]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use() is given a RegExp inside a plugin whose prefix has a :parameter.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where:
            all: [{ option: '[]', is: regexp }, { prefix: true, matches: ':' }]
        - plugin: "@fastify/express"

  - ids: [GHSA-662w-h4p6-jq4p, CVE-2026-124626]
    package: "@fastify/express"
    kind: call
    trigger: fastify.use(path, fn) is given a path with a parameter or a wildcard.
    firm: true
    when:
      all:
        - way: fastify-middleware
          where: { any: [{ option: '[]', matches: '[:*]' }, { prefix: true, matches: '[:*]' }] }
        - plugin: "@fastify/express"

  - ids: [CVE-2026-129850]
    package: "@fastify/express"
    kind: option
    trigger: "The server is built with caseSensitive: false, and middleware is mounted on a path."
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"
        - way: fastify
          where: { option: [caseSensitive, routerOptions.caseSensitive], equals: false }

  - ids: [GHSA-mx78-9mrq-rfm5, CVE-2026-133212]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any forwarding with reply.from() or @fastify/http-proxy is exposed.
    firm: true

  - ids: [GHSA-q659-79j2-32h5, CVE-2026-129500]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-6fhg-8r33-fcww, CVE-2026-130647]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on; harm needs a server that listens without TLS."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-29w6-p7r8-xmf9, CVE-2026-129502]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-wh8h-qr34-3rj3, CVE-2026-124724]
    package: "@fastify/busboy"
    kind: option
    trigger: The parser runs with a finite limits.parts. @fastify/multipart sets one by default.
    workaround: "Partial only: listen for errors on the parser stream."
    firm: true
    when:
      any:
        - call: "@fastify/busboy"
          where: { option: limits.parts, is: number }
        - plugin: "@fastify/multipart"
          through: "@fastify/multipart"

  - ids: [GHSA-pvmq-3jr9-v5qh, CVE-2026-128835]
    package: "@fastify/busboy"
    kind: always
    trigger: Any parsing of an untrusted multipart body is exposed, by way of @fastify/multipart too.
    workaround: Set Fastify's handlerTimeout (which is the trigger of CVE-2026-120216).
    firm: true

  - ids: [GHSA-r9rg-mfh6-f225, CVE-2026-110710]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    workaround: Do not save uploads of untrusted clients, or delete them when the raw response closes.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-gmhr-r4mc-w935, CVE-2026-124289]
    package: "@fastify/multipart"
    kind: option
    trigger: "@fastify/multipart is registered with attachFieldsToBody, and saveRequestFiles is called on a request."
    workaround: Check that the request is multipart first, and keep only the base name of each file name.
    firm: true
    when:
      all:
        - way: "@fastify/multipart"
          where: { option: attachFieldsToBody, equals: [true, keyValues] }
        - method: saveRequestFiles

  - ids: [GHSA-6h42-57hq-9746, CVE-2026-112362]
    package: "@fastify/express"
    kind: option
    trigger: "The server is built with ignoreDuplicateSlashes: true, and middleware is mounted on a path."
    workaround: Authenticate in a preHandler hook.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"
        - way: fastify
          where: { option: [ignoreDuplicateSlashes, routerOptions.ignoreDuplicateSlashes], is: truthy }

  - ids: [GHSA-x937-hj6v-793p, CVE-2026-107719]
    package: fast-jwt
    kind: option
    trigger: createVerifier is given the cache option.
    when:
      call: fast-jwt:createVerifier
      where: { option: cache, is: truthy }

  - ids: [GHSA-r799-r9gc-m956, CVE-2026-90982]
    package: "@fastify/static"
    kind: other
    trigger: Served files are protected by a route guard or allowedPath, on a disk that ignores letter case.
    workaround: Serve from a case-sensitive disk.

  - ids: [GHSA-hx87-8wv7-pjv8, CVE-2026-85184]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn).
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  - ids: [GHSA-qv33-689p-2xq5, CVE-2026-85124]
    package: "@fastify/http-proxy"
    kind: always
    trigger: Any proxy that relies on prefix and rewritePrefix to hide part of the upstream is exposed.
    firm: true

  - ids: [GHSA-vmph-573x-85f6, CVE-2026-18549]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-62qx-hpj5-j6hc, CVE-2026-19474]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-p8h8-rj28-m8q9, CVE-2026-18165]
    package: "@fastify/oauth2"
    kind: always
    trigger: >-
      Any registration that leaves the state check to the plugin's cookies is exposed, until hostPrefixedCookies is switched on.
    workaround: Keep the state in a server-side session.
    firm: true

  - ids: [GHSA-j4cx-787j-xjqg, CVE-2026-18500]
    package: "@fastify/jwt"
    kind: call
    trigger: request.jwtVerify() is given options with key or verify.key.
    firm: true
    when:
      any:
        - method: [jwtVerify, "*JwtVerify"]
          where: { option: [key, verify.key], is: present }
        - plugin: "@fastify/jwt"
          where: { option: jwtVerify, is: truthy }
          unsure: The plugin gives jwtVerify another name, which is not followed.

  - ids: [GHSA-423g-23ch-w7c6, CVE-2026-18427]
    package: "@fastify/static"
    kind: other
    trigger: A guarded route, and not allowedPath, is what protects part of the static root.

  - ids: [GHSA-m93c-jj3f-68ph, CVE-2026-18248]
    package: "@fastify/aws-lambda"
    kind: call
    trigger: Code reads request.awsLambda to decide identity or access.
    firm: true
    when:
      property: awsLambda

  - ids: [GHSA-grpc-p53c-r64v, CVE-2026-15144]
    package: "@fastify/rate-limit"
    kind: always
    trigger: Requests are counted by the client's address, as they are by default.

  - ids: [GHSA-mx7v-qhg9-2mvv, CVE-2026-16117]
    package: "@fastify/http-proxy"
    kind: always
    trigger: Any proxy with a prefix that is rewritten on the way upstream is exposed.

  - ids: [GHSA-7hrw-592w-9wh2, CVE-2026-15631]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with websocket switched on."
    firm: true
    when:
      way: "@fastify/http-proxy"
      where: { option: websocket, is: truthy }

  - ids: [GHSA-pr96-94w5-mx2h, CVE-2026-6410]
    package: "@fastify/static"
    kind: option
    trigger: "@fastify/static is registered with the list option."
    workaround: Drop the list option.
    firm: true
    when:
      way: "@fastify/static"
      where: { option: list, is: truthy }

  - ids: [GHSA-gwhp-pf74-vj37, CVE-2026-33805]
    package: "@fastify/reply-from"
    kind: option
    trigger: reply.from() is given a rewriteRequestHeaders that adds a header.
    firm: true
    when:
      any:
        - method: from
          on: fastify
          where: { argument: 1, option: rewriteRequestHeaders, is: truthy }
        - plugin: "@fastify/http-proxy"
          where: { option: replyOptions.rewriteRequestHeaders, is: truthy }
          through: "@fastify/http-proxy"

  - ids: [GHSA-gwhp-pf74-vj37, CVE-2026-33805]
    package: "@fastify/http-proxy"
    kind: option
    trigger: "@fastify/http-proxy is registered with a replyOptions.rewriteRequestHeaders that adds a header."
    when:
      way: "@fastify/http-proxy"
      where: { option: replyOptions.rewriteRequestHeaders, is: truthy }

  - ids: [GHSA-27c6-mcxv-x3fh, CVE-2025-24033]
    package: "@fastify/multipart"
    kind: call
    trigger: saveRequestFiles is called on a request.
    workaround: Stop calling saveRequestFiles.
    firm: true
    when:
      method: saveRequestFiles

  - ids: [GHSA-pj27-2xvp-4qxg, CVE-2024-35220]
    package: "@fastify/session"
    kind: option
    trigger: "@fastify/session is registered with cookie.maxAge."
    firm: true
    when:
      plugin: "@fastify/session"
      where: { option: cookie.maxAge, is: truthy }

  - ids: [GHSA-9wwp-q7wq-jx35, CVE-2024-31999]
    package: "@fastify/secure-session"
    kind: always
    trigger: Any app that relies on deleting a session to end it is exposed, since an old cookie still decrypts.
    workaround: Store a last-update time in the session and refuse old ones; make the cookie HTTP-only.
    firm: true

  - ids: [GHSA-62jr-84gf-wmg4, CVE-2024-22207]
    package: "@fastify/swagger-ui"
    kind: option
    trigger: "@fastify/swagger-ui is registered without baseDir."
    workaround: Set baseDir.
    firm: true
    when:
      plugin: "@fastify/swagger-ui"
      where: { option: baseDir, is: falsy }

  - ids: [GHSA-v2v2-hph8-q5xp, CVE-2023-51701]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any proxy that checks JSON bodies before forwarding them is exposed.
    firm: true

  - ids: [GHSA-c2ff-88x2-x9pg, CVE-2023-48223]
    package: fast-jwt
    kind: other
    trigger: The verifier's public key is a PEM of the type RSA PUBLIC KEY.

  - ids: [GHSA-g8x5-p9qc-cf95, CVE-2023-31999]
    package: "@fastify/oauth2"
    kind: always
    trigger: Any registration that leaves the state value to the plugin is exposed.
    firm: true

  - ids: [GHSA-4m3m-ppvx-xgw9, CVE-2023-29019]
    package: "@fastify/passport"
    kind: import
    trigger: "@fastify/passport is used together with @fastify/session."
    firm: true
    when:
      all: [{ use: "@fastify/passport" }, { use: "@fastify/session" }]

  - ids: [GHSA-2ccf-ffrj-m4qw, CVE-2023-29020]
    package: "@fastify/passport"
    kind: import
    trigger: "@fastify/passport is used together with @fastify/csrf-protection."
    firm: true
    when:
      all: [{ use: "@fastify/passport" }, { use: "@fastify/csrf-protection" }]

  - ids: [GHSA-qrgf-9gpc-vrxw, CVE-2023-27495]
    package: "@fastify/csrf-protection"
    kind: other
    trigger: The plugin keeps its secret through @fastify/cookie, and userInfo is absent or can be guessed.
    workaround: Pass a random userInfo for each user.

  - ids: [GHSA-hpp2-2cr5-pf6g, CVE-2023-25576]
    package: "@fastify/multipart"
    kind: always
    trigger: Any parsing of an untrusted multipart body is exposed.
    firm: true

  - ids: [GHSA-cm8h-q92v-xcfc, CVE-2023-22477]
    package: mercurius
    kind: option
    trigger: mercurius is registered with subscriptions switched on.
    workaround: Switch subscriptions off.
    when:
      plugin: mercurius
      where: { option: subscription, is: truthy }

  - ids: [GHSA-4pcg-wr6c-h9cq, CVE-2022-39386]
    package: "@fastify/websocket"
    kind: always
    trigger: Any registration of @fastify/websocket is exposed.
    firm: true

  - ids: [GHSA-376v-xgjx-7mfr, CVE-2022-31142]
    package: "@fastify/bearer-auth"
    kind: always
    trigger: Any registration of @fastify/bearer-auth is exposed.
    firm: true

  - ids: [GHSA-273r-rm8g-7f3x, CVE-2021-43801]
    package: mercurius
    kind: option
    trigger: mercurius is registered without an error handler of its own.
    workaround: Supply an error handler.
    when:
      plugin: mercurius
      where: { option: errorHandler, is: missing }

  - ids: [GHSA-pgh6-m65r-2rhq, CVE-2021-22964]
    package: fastify-static
    kind: option
    trigger: "fastify-static is registered with redirect: true."
    workaround: Clean URLs in the server's rewriteUrl.
    firm: true
    when:
      plugin: fastify-static
      where: { option: redirect, is: truthy }

  - ids: [GHSA-p6vg-p826-qp3v, CVE-2021-22963]
    package: fastify-static
    kind: option
    trigger: "fastify-static is registered with redirect: true."
    workaround: Clean URLs in the server's rewriteUrl.
    firm: true
    when:
      plugin: fastify-static
      where: { option: redirect, is: truthy }

  - ids: [GHSA-8pvw-jcv7-9cmj, CVE-2026-7120]
    package: "@fastify/static"
    kind: option
    trigger: "@fastify/static is registered with allowedPath, to deny access to some files."
    firm: true
    when:
      way: "@fastify/static"
      where: { option: allowedPath, is: truthy }

  - ids: [GHSA-83w8-p2f5-377r, CVE-2026-15074]
    package: "@fastify/static"
    kind: other
    trigger: A guarded route, or middleware, is what protects part of the static root.

  - ids: [GHSA-x428-ghpx-8j92, CVE-2026-6414]
    package: "@fastify/static"
    kind: other
    trigger: A guarded route, or middleware, is what protects part of the static root.

  - ids: [GHSA-qxhc-wx3p-2wmg, CVE-2026-7768]
    package: "@fastify/accepts-serializer"
    kind: always
    trigger: Any registration of @fastify/accepts-serializer is exposed.
    firm: true

  - ids: [GHSA-2q7r-29rg-6m5h, CVE-2025-66415]
    package: "@fastify/reply-from"
    kind: always
    trigger: Any forwarding that is meant to expose only some routes of the upstream is exposed.
    firm: true

  - ids: [GHSA-v9ww-2j6r-98q6, CVE-2026-33804]
    package: "@fastify/middie"
    kind: option
    trigger: "The server is built with ignoreDuplicateSlashes: true at the top level, and middleware is mounted on a path."
    workaround: Move ignoreDuplicateSlashes under routerOptions.
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"
        - way: fastify
          where: { option: ignoreDuplicateSlashes, is: truthy }

  - ids: [GHSA-hrwm-hgmj-7p9c, CVE-2026-33807]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a path, and a child plugin has a prefix that starts with that path.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-72c6-fx6q-fr5w, CVE-2026-6270]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, and a child plugin has a prefix that starts with that path.
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  # Not firm: in Fastify 4, useSemicolonDelimiter may be on without being written.
  - ids: [GHSA-6hw5-45gm-fj88, CVE-2026-33808]
    package: "@fastify/express"
    kind: option
    trigger: Middleware is mounted on a path, and the server has ignoreDuplicateSlashes or useSemicolonDelimiter.
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"
        - way: fastify
          where:
            option: [ignoreDuplicateSlashes, useSemicolonDelimiter, routerOptions.ignoreDuplicateSlashes,
              routerOptions.useSemicolonDelimiter]
            is: truthy

  # Not firm: in Fastify 4, useSemicolonDelimiter may be on without being written.
  - ids: [GHSA-8p85-9qpw-fwgw, CVE-2026-2880]
    package: "@fastify/middie"
    kind: option
    trigger: Middleware is mounted on a path, and Fastify's router normalizes paths, as with ignoreDuplicateSlashes.
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"
        - way: fastify-normalizes-paths

  - ids: [GHSA-g6q3-96cp-5r5m, CVE-2026-22037]
    package: "@fastify/express"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn) or inside an Express router.
    firm: true
    when:
      all:
        - any:
            - way: fastify-middleware
            - way: express-router
        - plugin: "@fastify/express"

  - ids: [GHSA-cxrg-g7r8-w69p, CVE-2026-22031]
    package: "@fastify/middie"
    kind: call
    trigger: Middleware is mounted on a path, with fastify.use(path, fn).
    firm: true
    when:
      all:
        - way: nest-middleware
        - way: "@fastify/middie"

  - ids: [GHSA-gmvf-9v4p-v8jc, CVE-2026-44351]
    package: fast-jwt
    kind: option
    trigger: createVerifier is given a function as its key, which may return an empty string.
    firm: true
    when:
      call: fast-jwt:createVerifier
      where: { option: key, is: function }

  - ids: [GHSA-cjw9-ghj4-fwxf, CVE-2026-35041]
    package: fast-jwt
    kind: option
    trigger: >-
      A verifier has a RegExp in allowedAud, allowedIss, allowedSub, allowedJti or allowedNonce; harm needs one that backtracks.
    workaround: Give strings.
    firm: true
    when:
      way: fast-jwt-verifier
      where:
        option: ['allowedAud.[]', 'allowedIss.[]', 'allowedSub.[]', 'allowedJti.[]', 'allowedNonce.[]']
        is: regexp

  - ids: [GHSA-3j8v-cgw4-2g6q, CVE-2026-35040]
    package: fast-jwt
    kind: option
    trigger: A verifier has a RegExp with the g or y flag in allowedAud, allowedIss, allowedSub, allowedJti or allowedNonce.
    workaround: Drop the flag.
    firm: true
    when:
      way: fast-jwt-verifier
      where:
        option: ['allowedAud.[]', 'allowedIss.[]', 'allowedSub.[]', 'allowedJti.[]', 'allowedNonce.[]']
        is: regexp
        matches: '/[a-z]*[gy][a-z]*$'

  - ids: [GHSA-hm7r-c7qw-ghp6, CVE-2026-35042]
    package: fast-jwt
    kind: call
    trigger: Tokens are verified with fast-jwt, which accepts a crit header that it does not understand.
    firm: true
    when:
      any:
        - call: fast-jwt:createVerifier
        - plugin: "@fastify/jwt"
          through: "@fastify/jwt"

  - ids: [GHSA-mvf2-f6gm-w987, CVE-2026-34950]
    package: fast-jwt
    kind: other
    trigger: The verifier's RSA public key starts with white space.

  - ids: [GHSA-m4h2-mjfm-mp55, CVE-2026-30241]
    package: mercurius
    kind: option
    trigger: mercurius is registered with both queryDepth and subscriptions.
    firm: true
    when:
      plugin: mercurius
      where: { all: [{ option: subscription, is: truthy }, { option: queryDepth, is: truthy }] }

  - ids: [GHSA-v66j-6wwf-jc57, CVE-2025-64166]
    package: mercurius
    kind: always
    trigger: Any GraphQL endpoint that relies on the CORS preflight to stop cross-site requests is exposed.
    firm: true
