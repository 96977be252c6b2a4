# Checks fscan against the real advisory services. It is apart from CI, which must not
# fail because a service is down. The job's log and summary name the source that failed.
name: Live check

on:
  schedule:
    - cron: "41 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: live-check

jobs:
  check:
    if: github.repository == 'fscan-dev/fscan' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
      - name: Build
        run: go build -o "$RUNNER_TEMP/fscan" ./cmd/fscan
      - name: Sync each source, and scan both ways
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NVD_API_KEY: ${{ secrets.NVD_API_KEY }}
        run: go run ./internal/dev/livecheck "$RUNNER_TEMP/fscan" | tee -a "$GITHUB_STEP_SUMMARY"
