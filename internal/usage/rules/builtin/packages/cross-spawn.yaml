rules:
  - ids: [GHSA-3xgq-45jj-v275, CVE-2024-21538]
    package: cross-spawn
    kind: call
    trigger: On Windows, cross-spawn is given an untrusted argument, which it escapes for cmd.exe.
    workaround: Limit the length of arguments.
    firm: true
    when:
      call: [cross-spawn, cross-spawn:spawn|sync|_parse|argument]
      where: { any: [{ argument: 0, is: dynamic }, { argument: 1, option: "[]", is: dynamic }] }
