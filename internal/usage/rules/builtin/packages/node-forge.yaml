rules:
  - ids: [GHSA-2328-f5f3-gj25, CVE-2026-33896]
    package: node-forge
    kind: call
    trigger: A chain of certificates is verified, directly or by forge's own TLS.
    firm: true
    when:
      use: ["node-forge:pki.verifyCertificateChain", "node-forge:verifyCertificateChain|tls|tlssocket|http|xhr"]

  - ids: [GHSA-q67f-28xg-22rw, CVE-2026-33895]
    package: node-forge
    kind: call
    trigger: An Ed25519 signature is verified.
    firm: true
    when:
      use: ["node-forge:ed25519.verify", "node-forge:pki.ed25519.verify"]

  # Not firm: most of forge reads ASN.1 on the way to something else.
  - ids: [GHSA-554w-wpv2-vw27, CVE-2025-66031, GHSA-5gfm-wpxj-wjgq, CVE-2025-12816, GHSA-65ch-62r8-g69g, CVE-2025-66030]
    package: node-forge
    kind: call
    trigger: A key, a certificate or other ASN.1 data that is not a constant is parsed.
    when:
      call:
        - node-forge:asn1.fromDer|derToOid
        - node-forge:pki.certificateFromPem|certificationRequestFromPem|publicKeyFromPem|privateKeyFromPem|decryptRsaPrivateKey
        - node-forge:pkcs7.messageFromPem
        - node-forge:pkcs12.pkcs12FromAsn1
      where: { argument: 0, is: dynamic }

  # Not firm: keys come from many more functions.
  - ids: [GHSA-ppp5-5v6c-4jwp, CVE-2026-33894, GHSA-cfm4-qjh2-4765, CVE-2022-24771, GHSA-x4jg-mjrx-434g, CVE-2022-24772,
      GHSA-2r2c-g63r-vccr, CVE-2022-24773]
    package: node-forge
    kind: call
    trigger: An RSA signature is verified. It can be forged where the key's exponent is small.
    when:
      call: ["node-forge:pki.publicKeyFromPem|publicKeyFromAsn1|setRsaPublicKey|certificateFromPem().**.verify", "node-forge:pki.verifyCertificateChain"]

  # Not firm: every operation of an RSA private key calls it.
  - ids: [GHSA-5m6q-g25r-mvwx, CVE-2026-33891]
    package: node-forge
    kind: call
    trigger: BigInteger's modInverse is called, directly or by an RSA private key that someone else supplied.
    when:
      call: node-forge:jsbn.BigInteger().**.modInverse
