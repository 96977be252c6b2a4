# Syncs every source once for a whole team, and publishes the result as a release
# file of this repository. Everyone else then sets
#
#   FSCAN_SNAPSHOT_URL=https://github.com/OWNER/REPOSITORY/releases/download/advisories/advisories.snapshot
#
# That address works only for a public repository. A snapshot holds the text of
# maintainers' unreviewed advisories, whose terms for passing on are not stated, so
# the github source is left out here. To keep it, add it to the sync and replace
# the last step with an upload to private storage (see FSCAN_SNAPSHOT_TOKEN).
name: Publish an advisory snapshot

on:
  schedule:
    - cron: "41 */3 * * *"
  workflow_dispatch:

permissions:
  contents: write

concurrency: snapshot

jobs:
  snapshot:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      FSCAN_DB: ${{ github.workspace }}/database/advisories.db
    steps:
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: go install github.com/fscan-dev/fscan/cmd/fscan@latest
      - uses: actions/cache@v6
        with:
          path: database
          key: fscan-snapshot-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fscan-snapshot-
      - name: Sync OSV, without which nothing is published
        run: fscan db sync --source osv
      # A source that fails keeps its old data and date, and readers see its age.
      - name: Sync the other sources
        continue-on-error: true
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NVD_API_KEY: ${{ secrets.NVD_API_KEY }}
        run: fscan db sync --source cve --source euvd --source kev --source epss
      - name: Export
        run: |
          fscan db verify
          fscan db export advisories.snapshot
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NOTES: >-
            Advisories for fscan, converted from the GitHub Advisory Database (CC BY 4.0),
            OpenSSF malicious-packages (Apache-2.0), the CVE Program (copyright The MITRE
            Corporation, https://www.cve.org/Legal/TermsOfUse), ENISA's EUVD, CISA's KEV and
            EPSS (https://www.first.org/epss). This product uses data from the NVD API but is
            not endorsed or certified by the NVD.
        run: |
          gh release view advisories >/dev/null 2>&1 ||
            gh release create advisories --title 'Advisory snapshot' --notes "$NOTES" --latest=false
          gh release upload advisories advisories.snapshot --clobber
