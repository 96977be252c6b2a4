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

  - ids: [GHSA-3g43-6gmg-66jw, CVE-2026-44495, GHSA-6chq-wfr3-2hj9, CVE-2026-42035, GHSA-pf86-5x62-jrwf, CVE-2026-42033,
      GHSA-7q8q-rj6j-mhjq, GHSA-898c-q2cr-xwhg, CVE-2026-44490, GHSA-mmx7-hfxf-jppx, GHSA-w9j2-pvgh-6h63, CVE-2026-42041,
      GHSA-fvcv-3m26-pcqx, CVE-2026-40175, GHSA-35jp-ww65-95wh, CVE-2026-44494, GHSA-q8qp-cvcw-x6jj, CVE-2026-42264,
      GHSA-3w6x-2g7m-8v23, CVE-2026-42044]
    package: axios
    kind: always
    trigger: axios sends any request after another flaw has polluted Object.prototype, from which it then takes settings.
    workaround: Start Node with --disable-proto=delete, which closes the commonest way to pollute it.
    firm: true

  - ids: [GHSA-3p68-rc4w-qgx5, CVE-2025-62718, GHSA-pmwg-cvhr-8vh7, CVE-2026-42043, GHSA-m7pr-hjqh-92cm, CVE-2026-42038,
      GHSA-pjwm-pj3p-43mv, CVE-2026-44492]
    package: axios
    kind: option
    trigger: NO_PROXY is meant to keep local addresses from a proxy, and axios requests a URL that a user chose.
    firm: true
    when:
      any:
        - command: '(?i)\bno_proxy[= ]'
          if: { use: axios }
          says: sets NO_PROXY
        - use: axios
          unsure: NO_PROXY may be set where the app runs.

  - ids: [GHSA-j5f8-grm9-p9fc, CVE-2026-44486, GHSA-p92q-9vqr-4j8v, CVE-2026-44487]
    package: axios
    kind: option
    trigger: On Node, axios uses a proxy with a password, and follows a redirect to a URL that is reached without it.
    workaround: Set maxRedirects to 0.
    firm: true
    when:
      any:
        - command: '(?i)\b(https?|all)_proxy[= ]\S+@'
          if: { use: axios }
          says: sets a proxy with a password
        - use: axios
          unsure: A proxy may be set where the app runs.

  - ids: [GHSA-5c9x-8gcm-mpgx, CVE-2026-42034]
    package: axios
    kind: option
    trigger: "axios uploads a stream with maxRedirects: 0, and maxBodyLength is relied on to limit it."
    workaround: Count the bytes of the stream yourself.
    firm: true
    when:
      all:
        - { way: axios-settings, where: { option: maxRedirects, equals: 0 } }
        - { way: axios-settings, where: { option: maxBodyLength, above: -1 } }

  - ids: [GHSA-vf2m-468p-8v99, CVE-2026-42036]
    package: axios
    kind: option
    trigger: "axios is asked for responseType: 'stream', and maxContentLength is relied on to limit it."
    workaround: Count the bytes of the stream yourself.
    firm: true
    when:
      all:
        - { way: axios-settings, where: { option: responseType, equals: stream } }
        - { way: axios-settings, where: { option: maxContentLength, above: -1 } }

  - ids: [GHSA-xhjh-pmcv-23jw, CVE-2026-42040]
    package: axios
    kind: option
    trigger: >-
      AxiosURLSearchParams is used directly, or a custom paramsSerializer.encode calls axios's own encoder. Ordinary params do
      not count.
    firm: true
    when:
      any:
        - use: axios:AxiosURLSearchParams|buildURL
        - { way: axios-settings, where: { option: paramsSerializer.encode, is: present } }

  - ids: [GHSA-62hf-57xw-28j9, CVE-2026-42039]
    package: axios
    kind: call
    trigger: axios turns a deeply nested, untrusted object into params or a form.
    workaround: Limit the depth of such objects.
    firm: true
    when:
      any:
        - use: [axios:toFormData|postForm|putForm|patchForm, axios:create().postForm|putForm|patchForm]
        - { way: axios-settings, where: { option: params, is: object } }
        - use: axios
          unsure: A body is also turned into a form if the request's content type asks for one.

  - ids: [GHSA-42h9-826w-cgv3, GHSA-pmv8-rq9r-6j72]
    package: axios
    kind: call
    trigger: axios turns a form with untrusted field names into JSON, by formToJSON or because the request's content type is JSON.
    firm: true
    when:
      any:
        - use: axios:formToJSON
        - use: axios
          unsure: A request's body may be a form that is sent as JSON.

  - ids: [GHSA-445q-vr5w-6q77, CVE-2026-42037]
    package: axios
    kind: call
    trigger: On Node, axios sends a built-in FormData that holds a file whose type a user chose.
    firm: true
    when:
      any:
        - call: [axios:post|put|patch, axios:create().post|put|patch]
          where: { argument: 1, from: FormData }
        - use: axios
          unsure: A request's body may be such a form.

  - ids: [GHSA-hfxv-24rg-xrqf, CVE-2026-44496]
    package: axios
    kind: option
    trigger: In a browser, axios is given an xsrfCookieName that a user chose.
    firm: true
    when:
      any:
        - { way: axios-settings, where: { option: xsrfCookieName, all: [{ is: string }, { is: dynamic }] } }
        - use: axios
          unsure: A polluted prototype may give the name too.

  - ids: [GHSA-xx6v-rp6x-q39c, CVE-2026-42042]
    package: axios
    kind: option
    trigger: In a browser, withXSRFToken is a string or a number, which sends the token to every host.
    workaround: Set withXSRFToken to false.
    firm: true
    when:
      any:
        - { way: axios-settings, where: { option: withXSRFToken, all: [{ is: [string, number] }, { is: truthy }] } }
        - use: axios
          unsure: A polluted prototype may give the value too.

  - ids: [GHSA-777c-7fjr-54vf, CVE-2026-44488, GHSA-jqh4-m9w3-8hp9, GHSA-mwf2-3pr3-8698]
    package: axios
    kind: option
    trigger: maxBodyLength or maxContentLength is relied on with axios's fetch adapter, or over HTTP/2.
    firm: true
    when:
      all:
        - { way: axios-settings, where: { option: [maxBodyLength, maxContentLength], above: -1 } }
        - any:
            - { way: axios-settings, where: { any: [{ option: "adapter.[]", equals: fetch }, { option: httpVersion, equals: 2 }] } }
            - use: axios
              unsure: Some runtimes have only the fetch adapter.
