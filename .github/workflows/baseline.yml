# Regenerates the built-in advisories and proposes the result for review.
name: Baseline

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: baseline

jobs:
  regenerate:
    if: github.repository == 'fscan-dev/fscan'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    env:
      GITHUB_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
      # A run would overwrite the summaries that a reviewer is writing on the branch.
      - name: Look for an open proposal
        id: open
        run: |
          count=$(gh pr list --head baseline --json isCrossRepository --jq 'map(select(.isCrossRepository | not)) | length')
          echo "count=$count" >>"$GITHUB_OUTPUT"
      - name: Regenerate and propose
        if: steps.open.outputs.count == '0'
        env:
          NVD_API_KEY: ${{ secrets.NVD_API_KEY }}
        run: |
          go run ./internal/dev/baseline >"$RUNNER_TEMP/review.md"
          if git diff --quiet --ignore-matching-lines='^# date: '; then
            echo "No advisory has changed."
            exit 0
          fi
          git switch --create baseline
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --all --message 'Update the built-in baseline' --message 'Its sources have published or changed advisories.'
          git push --force origin baseline
          gh pr create --head baseline --title 'Update the built-in baseline' --body-file "$RUNNER_TEMP/review.md"
