rules:
  - ids: [GHSA-fwr7-v2mv-hh25, CVE-2021-43138]
    package: async
    kind: call
    trigger: async's mapValues is given an object with untrusted keys.
    firm: true
    when:
      use: async:mapValues|mapValuesLimit|mapValuesSeries
