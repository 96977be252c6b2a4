name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      id-token: write # For npm's provenance statements.
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: go test ./...
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: v2.11.2
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - run: node npm/pack.mjs
      - run: scripts/check-install dist
      - run: scripts/publish-npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
