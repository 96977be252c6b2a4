rules:
  - ids: [FX-used]
    package: fx-used
    kind: call
    trigger: parse is called with deep set.
    workaround: Turn deep off.
    firm: true
    when:
      way: fx-parse
      where: { option: deep, is: truthy }
  - ids: FX-unused
    package: [fx-unused]
    kind: option
    trigger: parse is called with deep set.
    firm: true
    when:
      call: fx-unused:parse
      options: 1
      where: { option: deep, equals: true }
  - ids: GHSA-2222-2222-2222
    package: fx-reviewed
    kind: other
    trigger: A proxy passes the header on.
ways:
  fx-parse:
    - call: fx-used:parse
      options: 1
packages:
  fx-unused:
    reads-only: true
