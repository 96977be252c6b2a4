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
