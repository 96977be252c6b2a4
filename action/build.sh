#!/usr/bin/env bash
# Builds fscan from the Action's own source.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# The job's Go settings are meant for the job's own code.
unset GOOS GOARCH GOAMD64 GOARM64
export GOFLAGS=-mod=readonly GOWORK=off GOTOOLCHAIN=auto
# A cached build may run in a container with another C library.
export CGO_ENABLED=0

cd "$GITHUB_ACTION_PATH"
go build -buildvcs=false -o "$BINARY" ./cmd/fscan || fail "fscan could not be built. Use the Action at a release tag, or set FSCAN_BINARY."

# Later jobs run what is saved, so it is never saved on an event that a pull request can cause.
case ${GITHUB_EVENT_NAME:-} in
  push | schedule | workflow_dispatch) output keep true ;;
esac
