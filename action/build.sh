#!/usr/bin/env bash
# Builds fscan from the Action's own source.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# The job's Go settings are meant for the job's own code.
unset GOOS GOARCH
export GOFLAGS=-mod=readonly GOWORK=off GOTOOLCHAIN=auto

cd "$GITHUB_ACTION_PATH"
go build -buildvcs=false -o "$BINARY" ./cmd/fscan || fail "fscan could not be built. Use the Action at a release tag, or set FSCAN_BINARY."
