rules:
  - ids: [GHSA-ph9p-34f9-6g65, CVE-2026-44705]
    package: tmp
    kind: option
    trigger: A temporary file's prefix, postfix, template, name or dir is not a constant.
    firm: true
    when:
      call: tmp:file|fileSync|dir|dirSync|tmpName|tmpNameSync
      where: { option: [prefix, postfix, template, name, dir], is: dynamic }

  - ids: [GHSA-52f5-9888-hmc6, CVE-2025-54798]
    package: tmp
    kind: option
    trigger: A temporary file is put in a folder, by dir or by a path in template or name, which may be a symbolic link.
    firm: true
    when:
      call: tmp:file|fileSync|dir|dirSync|tmpName|tmpNameSync
      where:
        any:
          - { option: dir, is: [truthy, dynamic] }
          - { option: [template, name], matches: '[/\\]' }
