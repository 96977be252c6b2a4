# Keeps one pull request that fixes the vulnerable dependencies.
#
# With the default token, turn on "Allow GitHub Actions to create and approve pull
# requests" in the repository's settings. CI does not start by itself on that token's
# pull requests. For that, save a fine-grained personal access token that can write
# contents and pull requests as the secret FSCAN_TOKEN.
name: Fix dependencies

on:
  schedule:
    - cron: "43 4 * * 1-5"
  workflow_dispatch:

permissions:
  contents: write # With FSCAN_TOKEN too: GitHub signs no commit for a personal token.
  pull-requests: write

concurrency: fscan-fix-${{ github.ref }}

jobs:
  fix:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # This brings npm. For pnpm, Yarn or bun, install the project's version here too.
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - uses: fscan-dev/fscan@main
        with:
          mode: fix
          prune-overrides: true
          labels: dependencies, security
          # reviewers: a-user, your-org/a-team
          # To keep only the upgrades that pass your tests, read "Verifying the upgrades" in docs/ci.md, then add:
          # verify: npm test
          token: ${{ secrets.FSCAN_TOKEN || github.token }}
