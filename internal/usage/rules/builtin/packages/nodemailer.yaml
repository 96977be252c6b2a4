rules:
  - ids: [GHSA-9h6g-pr28-7cqp]
    package: nodemailer
    kind: option
    trigger: "A message has attachDataUrls, or an attachment that is an untrusted data: URL."
    when:
      any:
        - method: sendMail
        - call: nodemailer:createTransport
          options: 1
      where: { option: attachDataUrls, is: truthy }

  - ids: [GHSA-p6gq-j5cr-w38f]
    package: nodemailer
    kind: option
    trigger: A message is given whole, by the raw option, which can name a file or an address whatever access is disabled.
    firm: true
    when:
      any:
        - any:
            - method: sendMail
            - call: nodemailer:createTransport
              options: 1
          where: { option: raw, is: truthy }
        - way: nodemailer-parts

  - ids: [GHSA-268h-hp4c-crq3]
    package: nodemailer
    kind: option
    trigger: A message has List headers, by the list option, whose comments are not cleared of line breaks.
    firm: true
    when:
      any:
        - any:
            - method: sendMail
            - call: nodemailer:createTransport
              options: 1
          where: { option: list, is: truthy }
        - way: nodemailer-parts

  - ids: [GHSA-c7w3-x93f-qmm8]
    package: nodemailer
    kind: option
    trigger: A message has an envelope with a size.
    firm: true
    when:
      any:
        - any:
            - method: sendMail
            - call: nodemailer:createTransport
              options: 1
          where: { option: envelope.size, is: truthy }
        - way: nodemailer-parts

  - ids: [GHSA-wqvq-jvpq-h66f]
    package: nodemailer
    kind: option
    trigger: disableFileAccess or disableUrlAccess is relied on, which the JSON transport and attachDataUrls do not heed.
    firm: true
    when:
      any:
        - any:
            - method: sendMail
            - call: nodemailer:createTransport
            - call: nodemailer:createTransport
              options: 1
          where: { option: [disableFileAccess, disableUrlAccess], is: truthy }
        - call: nodemailer:createTransport
          where: { argument: 0, matches: "disable(File|Url)Access" }
        - way: nodemailer-parts

  - ids: [GHSA-vvjj-xcjg-gr5g]
    package: nodemailer
    kind: option
    trigger: A transport's name option, with which it greets the server, is not a constant.
    firm: true
    when:
      any:
        - call: nodemailer:createTransport
          where: { option: name, is: dynamic }
        - way: nodemailer-parts

  # Not firm: a message can bring its own auth, and attachments are fetched by the same code.
  - ids: [GHSA-r7g4-qg5f-qqm2]
    package: nodemailer
    kind: option
    trigger: A transport signs in by OAuth2, and fetches its token without checking the server's certificate.
    when:
      call: nodemailer:createTransport
      where: { option: auth.type, matches: "(?i)^oauth2$" }

  # Not firm: addresses also stand in lists, headers and the envelope.
  - ids: [GHSA-mm7p-fcc7-pg87, CVE-2025-13033, GHSA-rcmh-qjqh-p98v, CVE-2025-14874, GHSA-hwqf-gcqm-7353, CVE-2021-23400]
    package: nodemailer
    kind: call
    trigger: A message has an address that is not a constant.
    when:
      method: sendMail
      where: { option: [to, cc, bcc, replyTo], is: dynamic }
