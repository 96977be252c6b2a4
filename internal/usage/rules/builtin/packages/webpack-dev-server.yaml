rules:
  # Not firm: many other tools start it.
  - ids: [GHSA-79cf-xcqc-c78w, CVE-2026-6402, GHSA-f5vj-f2hx-8m93, CVE-2026-14620, GHSA-m28w-2pqf-7qgj, CVE-2026-14631,
      GHSA-mx8g-39q3-5c79, CVE-2026-9595, GHSA-4v9v-hfq4-rm2v, CVE-2025-30359, GHSA-9jgg-88mc-972h, CVE-2025-30360]
    package: webpack-dev-server
    kind: call
    trigger: webpack's development server is run, even on localhost alone, while a browser shows other sites.
    when:
      any:
        - command: '\b(webpack-dev-server|webpack(-cli)? (serve|server|s)|(react-scripts|craco|docusaurus) start|vue-cli-service serve)\b'
          says: runs the development server
        - call: webpack-dev-server
