rules:
  - ids: [GHSA-9wv6-86v2-598j, CVE-2024-45296, GHSA-rhx6-c78j-4q9w, CVE-2024-52798]
    package: path-to-regexp
    kind: call
    trigger: A route's pattern has two parameters in one segment, with something other than a dot between, as in /:a-:b.
    firm: true
    when:
      any:
        - way: route-pattern
          where: { option: '[]', matches: ':[^/]*[^./]:\w' }
        - way: own-route-patterns

  - ids: [GHSA-37ch-88jc-xwx2, CVE-2026-4867]
    package: path-to-regexp
    kind: call
    trigger: A route's pattern has three parameters in one segment, as in /:a-:b-:c.
    firm: true
    when:
      any:
        - way: route-pattern
          where: { option: '[]', matches: ':[^/]*:[^/]*:\w' }
        - way: own-route-patterns

  - ids: [GHSA-j3q9-mxjg-w52f, CVE-2026-4926]
    package: path-to-regexp
    kind: call
    trigger: A route's pattern has several optional groups, as in {a}{b}{c}.
    firm: true
    when:
      any:
        - way: route-pattern
          where: { option: '[]', matches: '\{.*\{' }
        - way: own-route-patterns

  - ids: [GHSA-27v5-c462-wpq7, CVE-2026-4923]
    package: path-to-regexp
    kind: call
    trigger: A route's pattern has two wildcards.
    firm: true
    when:
      any:
        - way: route-pattern
          where: { option: '[]', matches: '\*\w.*\*\w' }
        - way: own-route-patterns
