rules:
  - ids: [GHSA-72xf-g2v4-qvf3, CVE-2023-26136]
    package: tough-cookie
    kind: option
    trigger: A CookieJar has rejectPublicSuffixes set to false.
    firm: true
    when:
      any:
        - call: tough-cookie:CookieJar
          where:
            any:
              - { argument: 1, equals: false }
              - { argument: 1, option: rejectPublicSuffixes, is: falsy, is-not: missing }
        - assign: tough-cookie:CookieJar().rejectPublicSuffixes
          where: { argument: 0, is: falsy }
        - use: ["tough-cookie:CookieJar.deserialize|deserializeSync|fromJSON", "tough-cookie:MemoryCookieStore"]
          unsure: A restored jar brings its own setting, and a store can be filled without a jar.
