rules:
  - ids: [GHSA-w7rc-rwvf-8q5r, CVE-2020-15168]
    package: node-fetch
    kind: option
    trigger: A fetch has the size option, and may follow redirects.
    firm: true
    when:
      call: [node-fetch, node-fetch:Request]
      options: 1
      where:
        all:
          - { option: size, is: truthy }
          - { option: redirect, not-equals: [manual, error] }

  - ids: [GHSA-r683-j2x4-v87g, CVE-2022-0235]
    package: node-fetch
    kind: other
    trigger: A request carries credentials in its headers, and can be redirected to another site.
