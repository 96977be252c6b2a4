# Finds advisories published since the code last changed, keeps the alerts in
# code scanning current, and fills the cache that pull requests start from.
name: Nightly dependency scan

on:
  schedule:
    - cron: "17 3 * * *"
  push:
    branches: [main]
  workflow_dispatch:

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
      - id: fscan
        uses: fscan-dev/fscan@main
        with:
          fail-on: high
      - if: ${{ !cancelled() && steps.fscan.outputs.html-file != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: fscan-report
          path: ${{ steps.fscan.outputs.html-file }}
