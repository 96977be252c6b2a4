rules:
  - ids: [GHSA-378v-28hj-76wf, CVE-2026-2739]
    package: bn.js
    kind: call
    trigger: A number is masked to 0 bits, by maskn or imaskn.
    firm: true
    when:
      method: [maskn, imaskn]
      where: { argument: 0, equals: 0 }
