rules:
  - ids: [GHSA-mwp4-54f8-5fhr, CVE-2026-69192]
    package: ip-address
    kind: call
    trigger: Address4 parses an untrusted address. It reads an octet with a leading zero as decimal, where resolvers read octal.
    workaround: Refuse octets with leading zeros.
    firm: true
    when:
      use: [ip-address:Address4, ip-address:Address6.fromAddress4]

  - ids: [GHSA-v2v4-37r5-5v8g, CVE-2026-42338]
    package: ip-address
    kind: call
    trigger: The HTML that ip-address makes of an untrusted address, or an error's parseMessage, is put in a page.
    firm: true
    when:
      any:
        - use:
            - ip-address:v6|spanAll|spanAllZeroes|spanLeadingZeroes|simpleGroup
            - ip-address:Address4|Address6.**.group|groupForV6|link
        - property: parseMessage
