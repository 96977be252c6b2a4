rules:
  - ids: [GHSA-c2c7-rcm5-vvqj, CVE-2026-33671, GHSA-3v7f-55p6-f55p, CVE-2026-33672]
    package: picomatch
    kind: call
    trigger: A glob pattern is not a constant, or has a repeated group such as +(a|aa), or a POSIX class.
    firm: true
    when:
      any:
        - call: [picomatch, "picomatch:makeRe|parse"]
          where:
            argument: 0
            option: "[]"
            any: [{ is: dynamic }, { matches: '[*+]\(|\[:' }]
        - call: picomatch:isMatch|matchBase
          where:
            argument: 1
            option: "[]"
            any: [{ is: dynamic }, { matches: '[*+]\(|\[:' }]
