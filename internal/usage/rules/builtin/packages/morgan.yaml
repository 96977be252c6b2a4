rules:
  - ids: [GHSA-4vj7-5mj6-jm8m, CVE-2026-5078]
    package: morgan
    kind: option
    trigger: The log's format has :remote-user, as combined, common, short and the default do.
    firm: true
    when:
      any:
        - call: morgan
          where:
            argument: 0
            any: [{ is: [falsy, object] }, { matches: "^(combined|common|short|default)$|:remote-user" }]
        - call: morgan
          where: { argument: 0, is: function }
          unsure: A function that formats the line may use any token.
        - use: morgan:format
          unsure: The formats that the project defines are not followed.
