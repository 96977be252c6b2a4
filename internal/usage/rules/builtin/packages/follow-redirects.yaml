rules:
  - ids: [GHSA-r4q5-vmmm-2653]
    package: follow-redirects
    kind: option
    trigger: A request has a secret in a header of its own, such as X-API-Key, and is redirected to another host.
    workaround: Set maxRedirects to 0.
    firm: true
    when:
      any:
        - way: axios-settings
          where:
            option: [headers.X-API-Key, headers.X-Api-Key, headers.x-api-key, headers.api-key, headers.X-Auth-Token, headers.x-auth-token]
            is: [string, object]
        - use: axios
          unsure: The request's headers may come from elsewhere.
          through: axios
        - use: follow-redirects
          unsure: The request's headers are not followed.

  - ids: [GHSA-cxjh-pqwp-8mfp, CVE-2024-28849]
    package: follow-redirects
    kind: option
    trigger: A request has a Proxy-Authorization header, and is redirected to another host.
    workaround: Set maxRedirects to 0.
    firm: true
    when:
      any:
        - way: axios-settings
          where:
            option: [headers.Proxy-Authorization, headers.proxy-authorization, proxy.auth]
            is: [string, object]
        - use: axios
          unsure: The request's headers may come from elsewhere.
          through: axios
        - use: follow-redirects
          unsure: The request's headers are not followed.

  - ids: [GHSA-jchw-25xp-jwwc, CVE-2023-26159]
    package: follow-redirects
    kind: always
    trigger: A request is made to an untrusted URL, or is redirected to one.
    firm: true
    when:
      any:
        - use: follow-redirects
        - use: axios
          through: axios

  - ids: [GHSA-74fj-2j2h-c42q, CVE-2022-0155, GHSA-pw2r-vq6v-hr8c, CVE-2022-0536]
    package: follow-redirects
    kind: always
    trigger: A request with a cookie or an Authorization header is redirected by an untrusted server.
    firm: true
    when:
      any:
        - use: follow-redirects
        - use: axios
          through: axios
