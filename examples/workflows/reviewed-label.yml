# The gate, in place of pull-request.yml, with a way to pass a change that fscan
# cannot verify: a maintainer reads it, then adds the label install-reviewed.
name: Dependencies

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]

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
        with:
          # Only the event that adds the label counts, so a later push needs a new
          # look. Then remove the label, and add it again.
          allow-unverified: ${{ github.event.action == 'labeled' && github.event.label.name == 'install-reviewed' }}
