rules:
  - ids: [GHSA-v78c-4p63-2j6c, GHSA-56x4-j7p9-fcf9]
    package: moment-timezone
    kind: import
    trigger: The Grunt tasks that rebuild the time zone data are run. The published package does not hold them.
    firm: true
    when:
      use: moment-timezone:tasks|Gruntfile
