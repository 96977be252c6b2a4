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
