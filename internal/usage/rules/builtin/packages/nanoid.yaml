rules:
  - ids: [GHSA-mwcw-c2x4-8c55, CVE-2024-55565]
    package: nanoid
    kind: call
    trigger: The generator is given a size that may not be an integer.
    firm: true
    when:
      any:
        - call: [nanoid, "nanoid:random", "nanoid:customAlphabet|customRandom()"]
          where: { argument: 0, is-not: [missing, integer] }
        - call: nanoid:customAlphabet|customRandom
          where: { argument: 1, is-not: [missing, integer] }
