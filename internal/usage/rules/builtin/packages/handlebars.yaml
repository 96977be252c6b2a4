rules:
  - ids: [GHSA-2w6w-674q-4c4q, CVE-2026-33937, GHSA-9cx6-37pm-9jff, CVE-2026-33939]
    package: handlebars
    kind: call
    trigger: Handlebars compiles an untrusted template, or an untrusted object in place of one.
    firm: true
    when:
      any:
        - call: [handlebars:compile|precompile, handlebars:create().compile|precompile]
          where: { argument: 0, is: dynamic }
        - use: handlebars
          unsure: Partials and view engines compile templates too.

  - ids: [GHSA-3mfm-83xf-c92r, CVE-2026-33938, GHSA-xhpv-hc6g-r9c6, CVE-2026-33940, GHSA-2qvq-rjwj-gvw9, CVE-2026-33916]
    package: handlebars
    kind: call
    trigger: A template uses partials, and its data, a helper or a polluted prototype lets a user choose what one is.
    firm: true
    when:
      any:
        - use: [handlebars:registerPartial, handlebars:create().registerPartial]
        - use: handlebars
          unsure: Templates are not read, and may use partials.

  - ids: [GHSA-xjpj-3mr7-gcpf, CVE-2026-33941]
    package: handlebars
    kind: call
    trigger: Handlebars' own command precompiles files with untrusted names, or is given untrusted options. The library does not count.
    firm: true
    when:
      any:
        - command: '\bhandlebars\s(.*\s)?(-f|--output)\b'
          says: precompiles templates
        - command: '(^|[\s/;&|])handlebars(@\S*)?(\s|$)'
          unsure: This may run Handlebars' command.
        - use: handlebars:precompiler

  - ids: [GHSA-7rx3-28cr-v5wh]
    package: handlebars
    kind: option
    trigger: An untrusted template is run with allowProtoMethodsByDefault.
    workaround: Leave that option off.
    firm: true
    when:
      any:
        - call: handlebars:compile|template()
          options: 1
          where: { option: allowProtoMethodsByDefault, is: truthy }
        - use: handlebars
          unsure: A template may be run elsewhere, with that option.

  - ids: [GHSA-442j-39wm-28r2]
    package: handlebars
    kind: option
    trigger: Handlebars compiles a template with the compat option.
    workaround: Leave that option off.
    firm: true
    when:
      any:
        - call: [handlebars:compile|precompile, handlebars:create().compile|precompile]
          options: 1
          where: { option: compat, is: truthy }
        - use: [handlebars:template|Compiler|JavaScriptCompiler|noConflict, handlebars:create().template|Compiler|JavaScriptCompiler]
          unsure: The template may have been compiled with compat.

  - ids: [GHSA-765h-qjxv-5f44, CVE-2021-23383, GHSA-f2jv-r9rf-7988, CVE-2021-23369, GHSA-2cf5-4w76-r9qv, GHSA-3cqr-58rm-57f8,
      CVE-2019-20920, GHSA-62gr-4qp9-h98f, CVE-2019-20922, GHSA-6r5x-hmgg-7h53, GHSA-f52g-6jhx-586p, GHSA-g9r4-xpmj-mj65,
      GHSA-q2c6-c6pm-g3gh, GHSA-q42p-pg8m-cqh6, GHSA-w457-6q6x-cgp9, CVE-2019-19919]
    package: handlebars
    kind: always
    trigger: Handlebars compiles or runs an untrusted template.
