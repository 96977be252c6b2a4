rules:
  - ids: [GHSA-3h5v-q93c-6h6q, CVE-2024-37890]
    package: ws
    kind: call
    trigger: A WebSocket server is created with ws, by Socket.IO or a Fastify plugin too.
    workaround: Lower the header size limit, or set maxHeadersCount to 0.
    firm: true
    when:
      way: ws-server
      # These open connections, and accept none.
      through: [engine.io-client, socket.io-client]

  - ids: [GHSA-6fc8-4gx4-v693, CVE-2021-32640]
    package: ws
    kind: call
    trigger: A WebSocket server is created with ws, by Socket.IO or a Fastify plugin too.
    workaround: Lower the header size limit.
    firm: true
    when:
      way: ws-server
      # These open connections, and accept none.
      through: [engine.io-client, socket.io-client]

  - ids: [GHSA-96hv-2xvq-fx4p, CVE-2026-48779]
    package: ws
    kind: always
    trigger: Any connection, as server or client, lets the peer fill memory with tiny fragments.
    firm: true

  - ids: [GHSA-58qx-3vcg-4xpx, CVE-2026-45736]
    package: ws
    kind: call
    trigger: A socket's close() is given a reason that is a typed array, other than a Uint8Array or Buffer.
    workaround: Give the reason as a string.
    firm: true
    when:
      any:
        - method: close
          on: ws
          where: { argument: 1, from: [Uint16Array, Uint32Array, Int16Array, Int32Array, Float32Array, Float64Array] }
        - method: close
          on: ws
          where: { argument: 1, is: dynamic, is-not: [string, function] }
          unsure: The reason may be a typed array.
          # These close their sockets with no reason.
          through: [engine.io, socket.io, engine.io-client, socket.io-client, "@nestjs/platform-socket.io", "@nestjs/websockets",
            "@fastify/websocket"]
