rules:
  - ids: [GHSA-wc69-rhjr-hc9g, CVE-2022-31129]
    package: moment
    kind: call
    trigger: A string that is not a constant is parsed with no format, as in moment(value).
    workaround: Cap the length of date strings, at 200 characters for example.
    firm: true
    when:
      any:
        - call: [moment, "moment:utc|parseZone"]
          where:
            all:
              - { argument: 0, is: dynamic-text, not-from: moment }
              - any: [{ argument: 1, is: [missing, boolean] }, { argument: 1, from: moment }]
        - call: [moment:tz, "moment:**.isBefore|isAfter|isSame|isSameOrBefore|isSameOrAfter|isBetween|diff|from|to|calendar"]
          where: { argument: 0, is: dynamic-text, not-from: moment }
          unsure: This method parses a string if it is given one.

  - ids: [GHSA-8hfj-j24r-96c4, CVE-2022-24785]
    package: moment
    kind: call
    trigger: On Node, moment is given a locale name that is not a constant, as in moment.locale(name).
    workaround: Check locale names first.
    when:
      call: "moment:**.locale|lang|localeData|updateLocale|defineLocale"
      where: { argument: 0, is: dynamic }
