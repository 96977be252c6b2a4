#!/usr/bin/env bash
# Finds the commit that a change would merge into, and fetches it if need be.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

path=$(scan_path)
[[ -e $path ]] || fail "The path '${INPUT_PATH:-.}' does not exist. Run actions/checkout first, and give a path relative to the workspace."
[[ -d $path ]] || path=$(dirname "$path")
checkout=$(
  cd -P "$path"
  until [[ -e .git || . -ef .. ]]; do cd -P ..; done
  git rev-parse --show-toplevel 2>/dev/null
) || checkout=
output checkout "${checkout:-$PWD}"

case ${GITHUB_EVENT_NAME:-} in
  pull_request*) base=${PULL_REQUEST_BASE:-} ;;
  merge_group) base=${MERGE_GROUP_BASE:-} ;;
  *) exit 0 ;;
esac
[[ $base =~ ^[0-9a-f]{40,64}$ ]] || fail "The $GITHUB_EVENT_NAME event names no base commit."
[[ -n $checkout ]] || fail "The path is not in a git repository, so the base commit cannot be read. Install git before actions/checkout runs."
cd "$checkout"

if [[ $GITHUB_EVENT_NAME == pull_request_target && $(git rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
  fail "On pull_request_target the checkout lacks the pull request's change, so it cannot be checked. Use the pull_request event."
fi

# GitHub's test merge can be on a newer base than the event names, and what the
# base gained meanwhile is not this change's doing.
parents=$(git cat-file commit HEAD | sed -n -e '/^$/,$d' -e 's/^parent //p')
if [[ $(git rev-parse HEAD) == "${GITHUB_SHA:-}" && $parents == *$'\n'"${PULL_REQUEST_HEAD:-none}" ]]; then
  base=${parents%%$'\n'*}
fi

unfetched="The base commit $base could not be fetched."
unfetched+=" Give the job the permission contents: read, or check out with fetch-depth: 0."
fetch_commit "$base" || fail "$unfetched"

# A sparse or filtered checkout lacks the base's copies of the changed files, and
# fscan never fetches. Comparing them makes git bring them in one request.
if [[ $(git config remote.origin.promisor) == true ]]; then
  with_token diff --shortstat --no-ext-diff --no-textconv "$base" HEAD || fail "$unfetched"
fi
output commit "$base"
