rules:
  - ids: [GHSA-2p57-rm9w-gvfp, CVE-2024-29415, GHSA-78xj-cgh5-2h22, CVE-2023-42282]
    package: ip
    kind: call
    trigger: ip's isPublic, isPrivate or isLoopback decides whether an untrusted address is allowed.
    firm: true
    when:
      use: ip:isPublic|isPrivate|isLoopback
