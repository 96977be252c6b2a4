rules:
  - ids: [GHSA-c2qf-rxjj-qqgw, CVE-2022-25883]
    package: semver
    kind: call
    trigger: A range that is not a constant is parsed, by new Range or by a function such as satisfies.
    when:
      any:
        - call: semver:Range|validRange|minVersion|intersects|subset|toComparators
          where: { argument: 0, is: dynamic }
        - call: semver:satisfies|maxSatisfying|minSatisfying|gtr|ltr|outside|intersects|subset|simplifyRange
          where: { argument: 1, is: dynamic }
