rules:
  - ids: [GHSA-xwcq-pm8m-c4vf, CVE-2023-46233]
    package: crypto-js
    kind: call
    trigger: PBKDF2 is used with its default hash or its default number of iterations.
    workaround: Ask for SHA-256 and 250,000 rounds or more.
    firm: true
    when:
      any:
        - call: crypto-js:PBKDF2
          options: 2
          where: { option: [hasher, iterations], is: missing }
        - use: crypto-js:algo.PBKDF2
          unsure: The settings of algo.PBKDF2 are not followed.
