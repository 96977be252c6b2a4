# What the built-in rules share: facts about packages, and the ways in which a project comes to use them.
# A way that is named after a package is also what a rule of kind "always" looks for.

packages:
  # Fastify
  fastify:
    reads-only: true
    command-is-modelled: true
    passive:
      - fastify-plugin
      - fastify-type-provider-zod
      - fastify-zod-openapi
      - fastify-tsconfig
      - fastify-graceful-shutdown
      - fastify-metrics
      - "@fastify/type-provider-*"
      - "@fastify/awilix"
      - "@fastify/sse"
      - "@as-integrations/fastify"
      - "@fastify/aws-lambda"
      - "@types/*"
    wrappers: [restartable, "@fastify/restartable", "@platformatic/service"]
  fastify-plugin: { reads-only: true }
  fastify-cli: { reads-only: true }
  "@fastify/cors": { also: fastify-cors }
  "@fastify/jwt": { wrappers: [fastify-jwt-jwks, fastify-auth0-verify] }
  "@fastify/multipart": { wrappers: ["@nest-lab/fastify-multer", "@blazity/nest-file-fastify", nestjs-form-data] }
  "@fastify/static": { wrappers: ["@nestjs/serve-static", "@fastify/vite"] }
  "@fastify/reply-from": { wrappers: [fastify-reply-from, fastify-http-proxy] }
  "@fastify/busboy": { names: Busboy }
  "@fastify/swagger": { passive: [fastify-type-provider-zod, fastify-zod-openapi, "@fastify/type-provider-*"] }
  "@fastify/passport": { names: Authenticator }
  fast-jwt: { reads-only: true, wrappers: ["@fastify/jwt", fastify-jwt-jwks, fastify-auth0-verify] }
  mercurius: { wrappers: ["@nestjs/mercurius", "@mercuriusjs/federation", "@mercuriusjs/gateway"] }

  # Nest
  "@nestjs/core":
    reads-only: true
    passive: ["@nestjs/bull*", "@nestjs/cache-manager", "@nestjs/event-emitter", "@nestjs/mongoose", "@nestjs/platform-*", "@nestjs/schedule",
      "@nestjs/swagger", "@nestjs/terminus", "@nestjs/testing", "@nestjs/throttler", "@nestjs/typeorm", "@nestjs/websockets", nestjs-cls,
      "@nestjs/apollo", "@nestjs/graphql"]
  "@nestjs/common": { reads-only: true }
  "@nestjs/platform-fastify": { reads-only: true, passive: ["@nestjs/core", "@nestjs/testing"] }
  "@nestjs/platform-express": { reads-only: true, passive: ["@nestjs/core", "@nestjs/testing"] }

  # Schemas
  ajv:
    names: [Ajv2019, Ajv2020]
    # Its plugins, and tools that check a project's own settings against schemas of their own.
    passive: [ajv-formats, ajv-keywords, ajv-errors, "@apideck/better-ajv-errors", "@readme/better-ajv-errors", table, eslint,
      "@eslint/eslintrc", schema-utils, "@commitlint/config-validator", "@angular-devkit/core", "@stryker-mutator/core"]
  class-validator: { passive: ["@nestjs/common", "@nestjs/mapped-types", "@nestjs/swagger"] }
  "@sinclair/typebox": { builds-schemas: true }
  joi: { builds-schemas: true, passive: [simple-oauth2, wait-on] }
  yup: { builds-schemas: true }
  typebox: { builds-schemas: true }
  "@fastify/type-provider-typebox": { builds-schemas: true }
  fluent-schema: { builds-schemas: true }
  fluent-json-schema: { builds-schemas: true }
  zod: { builds-schemas: true, names: z }

  # Libraries whose common dependents use only a safe part
  async: { passive: [winston, archiver] }
  diff: { passive: ts-node }
  form-data: { passive: "@types/*" }
  glob: { reads-only: true, passive: ["@fastify/static", help-me] } # These list a folder, by a pattern of their own.
  ip: { passive: [socks, pac-resolver] }
  ip-address: { passive: express-rate-limit }
  jws: { passive: [jsonwebtoken, gtoken] }

  # Utilities
  lodash:
    names: _
    global: _
    also: lodash-es
    whole: [fp, core, lodash, lodash.min, lodash.default, core.min, array, collection, date, function, lang, math, number,
      object, seq, string, util]
    chains: ["()", "chain()", "noConflict()", "runInContext()", "mixin()", "convert()"]
  underscore:
    names: _
    global: _
    whole: [underscore, underscore-min, underscore-umd, underscore-esm, underscore-node, index-all, index-default, modules]
    chains: ["()", "chain()", "noConflict()", "mixin()"]
  validator: { reads-only: true, whole: [validator, validator.min, es, lib], wrappers: [express-validator, class-validator, sequelize] }
  crypto-js: { reads-only: true, whole: [crypto-js, core] }
  moment: { reads-only: true, also: moment-timezone }
  js-yaml: { reads-only: true, passive: "@nestjs/swagger" }
  semver: { reads-only: true, whole: [semver, preload] }
  nanoid: { reads-only: true, passive: postcss }
  minimatch: { reads-only: true }
  picomatch: { reads-only: true }
  tmp: { reads-only: true }
  yaml: { reads-only: true, passive: "@fastify/swagger-ui" }
  tar: { reads-only: true, command-is-modelled: true } # It has no command: a script's tar is the system's.
  tough-cookie: { passive: [request, request-promise, request-promise-native] }
  "@tootallnate/once": { names: once, passive: [http-proxy-agent, pac-proxy-agent, get-uri] }
  uuid:
    reads-only: true
    command-is-modelled: true
    # These make only random ids.
    passive: [request, gaxios, teeny-request, hyperid, knex, dockerode, node-notifier, temp-write, checkpoint-client,
      istanbul-lib-processinfo, "@apollo/server", "@nestjs/config", "@nestjs/graphql", "@smithy/middleware-retry",
      "@opencensus/core", "@opencensus/propagation-b3"]
  micromatch: { reads-only: true }
  pug: { reads-only: true }

  # Servers and clients
  express: { reads-only: true, passive: [express-rate-limit, express-async-errors, "@apollo/server", "@types/*"] }
  body-parser: { reads-only: true, passive: "@apollo/server" }
  multer: { reads-only: true, passive: [multer-s3, multer-storage-cloudinary, "@types/*"], wrappers: "@koa/multer" }
  express-fileupload: { reads-only: true }
  express-jwt: { reads-only: true }
  jsonwebtoken: { reads-only: true, wrappers: [jwks-rsa] }
  passport: { reads-only: true, wrappers: ["@nestjs/passport", koa-passport] }
  koa: { reads-only: true }
  "@koa/cors": { reads-only: true }
  hono: { reads-only: true, whole: [hono, deno] }
  cookie: { reads-only: true, passive: cookie-parser }
  qs: { reads-only: true }
  ws: { reads-only: true, passive: socket.io-adapter, wrappers: [socket.io, "@fastify/websocket", express-ws, "@nestjs/platform-ws"] }
  axios: { reads-only: true, wrappers: "@nestjs/axios" }
  node-fetch: { reads-only: true }
  got: { reads-only: true }
  ky: { reads-only: true }
  supertest: { reads-only: true }
  nodemailer: { reads-only: true }
  mongoose: { reads-only: true }
  pino: { reads-only: true }
  winston: { reads-only: true }
  esbuild: { reads-only: true, passive: [tsx, vite] }

ways:
  # Each of these objects sends requests by methods of its own.
  undici-dispatcher:
    - use:
        - undici:Dispatcher|Client|H2CClient|Pool|BalancedPool|RoundRobinPool|getGlobalDispatcher
        - undici:Agent|ProxyAgent|Socks5ProxyAgent|EnvHttpProxyAgent|RetryAgent|MockAgent|SnapshotAgent
      unsure: The requests that are sent through a dispatcher are not followed.

  nodemailer-parts:
    - use: nodemailer:mail-composer|smtp-connection|smtp-transport|smtp-pool|json-transport|mailer|mime-node
      unsure: What is given to the inner parts of nodemailer is not followed.

  # A Fastify server is built, with its options. fastify-cli's `export const options` is seen as a call of the factory.
  fastify:
    - call: fastify
      through: fastify
    - call: "@nestjs/platform-fastify:FastifyAdapter"
      except: fastify
      through: "@nestjs/platform-fastify"
    - command: '\bfastify start\b.* (--config|-c)[ =]'
      unsure: fastify-cli is given a file of settings, which is not read.
      through: fastify-cli

  # A Fastify route is declared, with its options.
  fastify-route:
    - route: true
      # These declare no route with options of their own.
      through: [fastify, fastify-cli, "@nestjs/platform-fastify"]
    - use: [fastify-openapi-glue, "@ts-rest/fastify", fastify-decorators, fastify-file-routes, fastify-now, "@platformatic/sql-openapi"]
      unsure: This package declares routes from the project's data, which is not followed.
    - call: "@nestjs/platform-fastify:RouteSchema"
      as: schema
    - call: "@nestjs/platform-fastify:RouteConfig"
      as: config

  # fastify-cli is told to trust a proxy, by a flag or a FASTIFY_ variable.
  fastify-cli-trust-proxy:
    - command: '(?i)--trust-?proxy|FASTIFY_TRUST_PROXY'
      unsure: fastify-cli is told which proxy to trust outside the code.

  # Middleware is mounted on a path. The options are the path.
  fastify-middleware:
    - method: use
      on: [fastify, "@nestjs/core"]
      where:
        all:
          - { argument: 1, is: present }
          - { argument: 0, is: [string, array, regexp] }

  # The same, or Nest applies middleware to routes.
  nest-middleware:
    - way: fastify-middleware
    - method: forRoutes
    - use: "@bull-board/nestjs"
      unsure: This module applies the project's middleware to its own routes.

  # Fastify's router treats several spellings of a path as one.
  fastify-normalizes-paths:
    - way: fastify
      where:
        option:
          - ignoreTrailingSlash
          - ignoreDuplicateSlashes
          - useSemicolonDelimiter
          - routerOptions.ignoreTrailingSlash
          - routerOptions.ignoreDuplicateSlashes
          - routerOptions.useSemicolonDelimiter
        is: truthy

  # A verifier of tokens is built, with its options.
  fast-jwt-verifier:
    - call: fast-jwt:createVerifier
    - plugin: "@fastify/jwt"
      under: verify
      through: "@fastify/jwt"
    - method: [jwtVerify, "*JwtVerify"]
    - method: [jwtVerify, "*JwtVerify"]
      under: verify
    - method: verify
      on: fastify
      options: 1
      if: { use: "@fastify/jwt" }

  # @fastify/jwt is given options, for all tokens or for one.
  fastify-jwt-options:
    - plugin: "@fastify/jwt"
    - method: [jwtVerify, "*JwtVerify"]
    - method: [jwtSign, "*JwtSign"]
      options: 1
    - method: [sign, verify]
      on: fastify
      options: 1

  # axios is given settings, for a client or for one request.
  axios-settings:
    - call: [axios, axios:create|request|getUri, axios:create(), axios:create().request|getUri]
    - call: [axios, axios:request|get|delete|head|options, axios:create(), axios:create().request|get|delete|head|options]
      options: 1
    - call: [axios:post|put|patch|query|postForm|putForm|patchForm, axios:create().post|put|patch|query|postForm|putForm|patchForm]
      options: 2
    - use: [axios:defaults|interceptors|Axios|getAdapter, axios:create().defaults|interceptors|create]
      unsure: The settings of requests may be changed here.

  # DOMPurify is given settings. Calling the package makes an instance for a window.
  dompurify-settings:
    - call: [dompurify:sanitize, dompurify:().sanitize]
      options: 1
    - call: [dompurify:setConfig, dompurify:().setConfig]

  esbuild-server:
    - use: [esbuild:serve, esbuild:context().serve]
    - command: '\besbuild\b.* --serve'
      says: starts esbuild's server

  # minimatch expands the braces of a pattern that may do harm.
  minimatch-braces:
    - any:
        - call: [minimatch, minimatch:match]
          where: { argument: 1, is: dynamic }
        - call: minimatch:Minimatch|filter|makeRe|braceExpand
          where: { argument: 0, is: dynamic }
        - use: minimatch:defaults
      unsure: minimatch may be given a pattern that is not a constant.
      through: minimatch
    - way: glob-pattern

  # glob hands minimatch a pattern that may do harm. It is only a doubt, since each copy of glob has its own minimatch.
  glob-pattern:
    - call:
        - glob
        - glob:sync|globSync|stream|globStream|streamSync|globStreamSync|iterate|globIterate|iterateSync|globIterateSync
        - glob:sync|stream|iterate.sync|stream|iterate
        - glob:Glob|GlobSync|hasMagic|Ignore
      where:
        any:
          - { argument: 0, option: "[]", any: [{ is: dynamic }, { matches: '\*\*\*|[*+]\(|(\*\*.*){3}' }] }
          - { argument: 1, option: "ignore.[]", any: [{ is: dynamic }, { matches: '\*\*\*|[*+]\(|(\*\*.*){3}' }] }
      unsure: glob is given a pattern that is not a constant, or is costly to match.
      through: glob

  # Express routers may be mounted, whose own paths are not followed.
  express-router:
    - call: [express, "express:Router"]
      unsure: An Express router may be mounted, and the paths inside it are not followed.

  "@fastify/cors":
    - plugin: "@fastify/cors"
    - method: enableCors
      if: { use: "@nestjs/platform-fastify" }
      through: "@nestjs/platform-fastify"
    - call: "@nestjs/core:NestFactory.create"
      options: 2
      under: cors
      if: { use: "@nestjs/platform-fastify" }
      through: "@nestjs/platform-fastify"
    - method: createNestApplication
      options: 1
      under: cors
      if: { use: "@nestjs/platform-fastify" }
      through: "@nestjs/platform-fastify"

  "@fastify/static":
    - plugin: "@fastify/static"
    - method: useStaticAssets
      if: { use: "@nestjs/platform-fastify" }
      through: "@nestjs/platform-fastify"
    # These give it a folder and a prefix, and none of the project's options.
    - plugin: "@fastify/swagger-ui"
      as: root
      through: "@fastify/swagger-ui"
    - call: "@nestjs/swagger:SwaggerModule.setup"
      as: root
      if: { use: "@nestjs/platform-fastify" }
      through: "@nestjs/swagger"

  "@fastify/reply-from":
    - plugin: "@fastify/reply-from"
    - plugin: "@fastify/http-proxy"
      through: "@fastify/http-proxy"

  "@fastify/middie":
    - plugin: "@fastify/middie"
    - call: "@nestjs/platform-fastify:FastifyAdapter"
      through: "@nestjs/platform-fastify"

  "@fastify/busboy":
    - call: ["@fastify/busboy", "@fastify/busboy:Dicer"]
    - plugin: "@fastify/multipart"
      through: "@fastify/multipart"

  "@fastify/http-proxy": [{ plugin: "@fastify/http-proxy" }]
  "@fastify/multipart": [{ plugin: "@fastify/multipart" }]
  "@fastify/secure-session": [{ plugin: "@fastify/secure-session" }]
  "@fastify/oauth2": [{ plugin: "@fastify/oauth2" }]
  "@fastify/rate-limit": [{ plugin: "@fastify/rate-limit" }]
  "@fastify/websocket": [{ plugin: "@fastify/websocket" }]
  "@fastify/accepts-serializer": [{ plugin: "@fastify/accepts-serializer" }]
  mercurius: [{ plugin: mercurius }]
  "@fastify/bearer-auth": [{ plugin: "@fastify/bearer-auth" }]

  multer:
    - call: multer
    - call: "@nestjs/platform-express:FileInterceptor|FilesInterceptor|FileFieldsInterceptor|AnyFilesInterceptor|NoFilesInterceptor"
      through: "@nestjs/platform-express"

  # The parser of URL-encoded bodies is installed.
  urlencoded:
    - use: body-parser:urlencoded
    - call: body-parser
    - use: express:urlencoded
      through: express
    - call: "@nestjs/core:NestFactory.create"
      options: 1
      except: "@nestjs/platform-fastify"
      where: { option: bodyParser, not-equals: false }
      says: creates a Nest app on Express, which installs the parser by default
      through: "@nestjs/platform-express"
    - method: useBodyParser
      where: { argument: 0, equals: urlencoded }
      through: "@nestjs/platform-express"

  # A schema that may come from outside is compiled. Only then do a stranger's ids and references reach fast-uri:
  # ajv checks format: uri with a regular expression.
  foreign-schema:
    - call: ["ajv:().compile|compileAsync|addSchema|addMetaSchema|getSchema|validate", fast-json-stringify]
      where: { argument: 0, is: dynamic, not-from: ["@sinclair/typebox", typebox, fluent-json-schema, fluent-schema] }
      unsure: This schema is not a constant, and may come from outside.
      through: [ajv, fast-json-stringify, env-schema, "@fastify/env", json-schema-resolver, "@fastify/swagger"]
    - method: [compileValidationSchema, compileSerializationSchema, validateInput, serializeInput]
      unsure: A schema is compiled during a request, and may be built from it.
      through: [fastify, fastify-cli, "@nestjs/platform-fastify"]
    - use: ["@fastify/ajv-compiler", "@fastify/fast-json-stringify-compiler", json-schema-resolver]
      unsure: The schemas that this is given are not followed.
      through: ["@fastify/ajv-compiler", "@fastify/fast-json-stringify-compiler"]
    # As a command, serve compiles one constant schema, that of its own settings.
    - use: serve
      unsure: What is given to the inner parts of serve is not followed.
      through: serve

  # An Express app is built.
  express-app:
    - call: express
      through: express
    - way: nest-on-express
    - use: "@apollo/server:startStandaloneServer"

  nest-on-express:
    - call: "@nestjs/core:NestFactory.create"
      options: 1
      except: "@nestjs/platform-fastify"
      where: { is: [missing, present] }
      says: creates a Nest app on Express
      through: "@nestjs/platform-express"

  # A pattern is compiled by path-to-regexp. The options are the pattern, or a list of them.
  route-pattern:
    - call: [path-to-regexp, "path-to-regexp:pathToRegexp|match|parse|tokensToRegexp|tokensToRegExp"]
    - method: [get, post, put, patch, delete, head, options, all, use]
      on: [express, router, fastify, "@nestjs/core"]
      where: { argument: 1, is: present }
      through: [express, router, swagger-ui-express, "@fastify/middie", "@fastify/express"]
    - method: route
      on: [express, router]
      if: { use: [express, router] }
    - call: "@nestjs/common:Controller|Get|Post|Put|Patch|Delete|Head|Options|All|Search|Sse"
      through: ["@nestjs/core", "@nestjs/platform-express", "@nestjs/platform-fastify", "@nestjs/swagger"]
    - { call: "@nestjs/common:Controller", under: path }
    - { call: "@nestjs/common:Controller", under: host }
    - { method: [forRoutes, setGlobalPrefix] }
    - { method: forRoutes, under: path }

  # A framework compiles the patterns of the project's routes.
  own-route-patterns:
    - any:
        - way: express-app
        - { call: router, through: router }
        - { plugin: "@fastify/middie", through: "@fastify/middie" }
        - { call: "@nestjs/core:NestFactory.create" }
      own-input: true
      says: has the patterns of its own routes compiled by path-to-regexp

  # qs parses a request. Whether Express does so for every query string depends on its version, and is left to the rule.
  qs-parse:
    - use: qs:parse
    - any:
        - { call: [body-parser:urlencoded, express:urlencoded], where: { option: extended, is: truthy } }
        - { use: [body-parser:urlencoded, express:urlencoded], unsure: Some versions of this parser use qs without being told to. }
        - { call: body-parser }
        - { way: nest-on-express, where: { option: bodyParser, not-equals: false } }
        - { method: useBodyParser, where: { argument: 0, equals: urlencoded } }
      through: body-parser
    - method: set
      on: [express, "@nestjs/core"]
      where: { all: [{ argument: 0, equals: query parser }, { argument: 1, equals: extended }] }
      through: express

  # A parser of body-parser is built, with its options.
  body-parser-options:
    - call: [body-parser, "body-parser:json|urlencoded|raw|text"]
    - call: "express:json|urlencoded|raw|text"
      through: express
    - method: useBodyParser
      options: 1
      through: "@nestjs/platform-express"

  socket.io:
    - call: [socket.io, "socket.io:Server|listen|attach"]
      through: socket.io
    - use: "@nestjs/websockets:WebSocketGateway"
      through: ["@nestjs/platform-socket.io", "@nestjs/websockets"]
    - plugin: fastify-socket.io
      through: fastify-socket.io

  engine.io:
    - way: socket.io
      through: socket.io

  socket.io-parser:
    - { way: socket.io, through: socket.io }
    - { use: socket.io-client, through: socket.io-client }

  ws-server:
    - use: [ws:WebSocketServer|Server, ws:WebSocket.Server|WebSocketServer]
    - any: [{ way: socket.io }, { use: engine.io }]
      through: engine.io
    - { plugin: "@fastify/websocket", through: "@fastify/websocket" }
    - { plugin: fastify-websocket, through: fastify-websocket }
    - { plugin: "@fastify/http-proxy", where: { option: websocket, is: truthy }, through: "@fastify/http-proxy" }
    - { use: express-ws, through: express-ws }
    - { use: "@nestjs/platform-ws", through: "@nestjs/platform-ws" }

  ws:
    - way: ws-server
    - use: [socket.io-client, engine.io-client]
      unsure: This client uses ws in Node.js, and not in a browser.
      through: [socket.io-client, engine.io-client]

  # Another package verifies tokens with jsonwebtoken.
  jsonwebtoken-wrapper:
    - use: passport-jwt
      through: passport-jwt
    - use: koa-jwt
      through: koa-jwt
    - use: express-jwt
      through: express-jwt
    - use: "@nestjs/jwt"
      through: "@nestjs/jwt"
