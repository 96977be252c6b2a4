rules:
  - ids: [GHSA-67hx-6x53-jw92, CVE-2023-45133]
    package: "@babel/traverse"
    kind: call
    trigger: Babel compiles untrusted code with a plugin that evaluates expressions, as those that add polyfills do.
    firm: true
    when:
      any:
        - method: [evaluate, evaluateTruthy]
          if: { use: "@babel/traverse" }
        - use: "@babel/traverse"
          unsure: A plugin or a visitor from elsewhere may evaluate expressions.
