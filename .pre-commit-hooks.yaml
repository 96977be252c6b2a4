# Both scan the whole repository, since a manifest or the policy can change what
# an untouched lockfile means. They differ only in where fscan comes from.
- id: fscan
  name: fscan
  description: Scan JavaScript lockfiles for vulnerable packages. Builds fscan with Go.
  entry: fscan
  language: golang
  pass_filenames: false
  files: &inputs (^|/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|deno\.(lock|jsonc?)|\.fscan\.yaml|osv-scanner\.toml)$
  minimum_pre_commit_version: 3.0.0

- id: fscan-system
  name: fscan
  description: Scan JavaScript lockfiles for vulnerable packages. Uses the fscan on PATH.
  entry: fscan
  language: system
  pass_filenames: false
  files: *inputs
