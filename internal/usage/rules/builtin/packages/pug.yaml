rules:
  - ids: [GHSA-3965-hpx2-q597, CVE-2024-36361]
    package: pug
    kind: call
    trigger: >-
      pug's compileClient, compileFileClient or compileClientWithDependenciesTracked is given a name that is not a constant.
    firm: true
    when:
      call: pug:compileClient|compileFileClient|compileClientWithDependenciesTracked
      options: 1
      where: { option: name, is: dynamic }
