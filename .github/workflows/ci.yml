name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          check-latest: true
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/cache@v6
        with:
          path: .ci/tools
          key: tools-${{ runner.os }}-${{ hashFiles('.ci/**', '!.ci/tools/**') }}
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # The fixtures have long paths. .gitattributes keeps their line endings.
      - run: git config --global core.longpaths true
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go test -timeout 25m ./...

  start:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - name: Scan the demo project with the Action
        id: fscan
        uses: ./
        env:
          FSCAN_DB: builtin
        with:
          path: testdata/demo
          fail-on: none
          upload-sarif: false
      - name: Expect findings
        shell: bash
        env:
          FINDINGS: ${{ steps.fscan.outputs.findings }}
        run: test "$FINDINGS" -gt 0
