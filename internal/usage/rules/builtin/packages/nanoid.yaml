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

  # A constant size that is wrong hangs on every call, which needs no attacker.
  - ids: [GHSA-28wg-ghj8-5hjv, CVE-2026-67214, GHSA-2v37-7h3g-55p8, CVE-2026-67213]
    package: nanoid
    kind: call
    trigger: A generator is given a size that is not a constant, and so may be zero or less.
    firm: true
    when:
      any:
        - call: [nanoid, "nanoid:random", "nanoid:customAlphabet|customRandom()"]
          where: { argument: 0, is: dynamic }
        - call: nanoid:customAlphabet|customRandom
          where: { argument: 1, is: dynamic }
