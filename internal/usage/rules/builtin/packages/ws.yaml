rules:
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
