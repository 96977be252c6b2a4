rules:
  - ids: [GHSA-3rfm-jhwj-7488, CVE-2022-37603, GHSA-hhq3-ff78-jv3g, CVE-2022-37599]
    package: loader-utils
    kind: call
    trigger: A loader's interpolateName is given an untrusted path or name.
    firm: true
    when:
      use: loader-utils:interpolateName

  - ids: [GHSA-76p3-8jx3-jpfq, CVE-2022-37601]
    package: loader-utils
    kind: call
    trigger: A loader parses an untrusted query, by parseQuery or getOptions.
    firm: true
    when:
      use: loader-utils:parseQuery|getOptions
