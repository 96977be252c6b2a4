rules:
  - ids: [GHSA-8j8c-7jfh-h6hx]
    package: js-yaml
    kind: call
    trigger: js-yaml's load is called, and not safeLoad.
    workaround: Call safeLoad.
    firm: true
    when:
      use: js-yaml:load|loadAll

  - ids: [GHSA-2pr6-76vf-7546]
    package: js-yaml
    kind: always
    trigger: Any parsing of untrusted YAML is exposed.
    firm: true

  - ids: [GHSA-mh29-5h37-fv8m, CVE-2025-64718]
    package: js-yaml
    kind: call
    trigger: js-yaml parses YAML. An app that only dumps it is not exposed.
    workaround: Start Node with --disable-proto=delete.
    firm: true
    when:
      use: js-yaml:load|loadAll|safeLoad|safeLoadAll

  - ids: [GHSA-52cp-r559-cp3m, CVE-2026-59869, GHSA-5p4m-2wfm-xmqj, GHSA-h67p-54hq-rp68, CVE-2026-53550]
    package: js-yaml
    kind: call
    trigger: js-yaml parses untrusted YAML, whose merge keys or ordered maps can take quadratic time. Dumping does not count.
    workaround: Limit the size of documents.
    firm: true
    when:
      use: js-yaml:load|loadAll|safeLoad|safeLoadAll
