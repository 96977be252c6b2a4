rules:
  # Not firm: a plugin can set the option.
  - ids: [GHSA-38c4-r59v-3vqw, CVE-2026-2327]
    package: markdown-it
    kind: option
    trigger: Markdown is rendered with the linkify option.
    when:
      call: ["markdown-it", "markdown-it:**.set"]
      where:
        any: [{ argument: 0, option: linkify, is: truthy }, { argument: 1, option: linkify, is: truthy }]

  # Not firm: a plugin can set the option.
  - ids: [GHSA-6v5v-wf23-fmfq, CVE-2026-48988]
    package: markdown-it
    kind: option
    trigger: Markdown is rendered with the typographer option.
    when:
      call: ["markdown-it", "markdown-it:**.set"]
      where:
        any: [{ argument: 0, option: typographer, is: truthy }, { argument: 1, option: typographer, is: truthy }]
