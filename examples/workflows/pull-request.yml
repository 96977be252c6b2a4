# Fails a change that brings in a vulnerable package. Findings that the base
# branch already has are shown, and do not block.
name: Dependencies

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  security-events: write
  actions: read # The upload needs this in a private repository.

jobs:
  fscan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: fscan-dev/fscan@main
