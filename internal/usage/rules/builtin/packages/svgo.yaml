rules:
  # Not firm: loaders pass their own settings on.
  - ids: [GHSA-2p49-hgcm-8545, CVE-2026-73650]
    package: svgo
    kind: option
    trigger: SVGO's plugin that removes scripts is relied on to make untrusted SVG safe.
    when:
      any:
        - call: svgo:optimize
          where: { argument: 1, option: ["plugins.[]", "plugins.[].name"], equals: [removeScripts, removeScriptElement] }
        - file: svgo.config.*
          where: { option: ["plugins.[]", "plugins.[].name"], equals: [removeScripts, removeScriptElement] }

  - ids: [GHSA-xpqw-6gx7-v673, CVE-2026-29074]
    package: svgo
    kind: call
    trigger: SVG that is not a constant is optimized. It does harm only if someone else made the image.
    when:
      call: ["svgo:optimize", "svgo:().optimize"]
      where: { argument: 0, is: dynamic }
