#!/usr/bin/env bash
# Finds the commit that a change would merge into, and fetches it if need be.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# trust_by_file TOP makes the Action's own git trust the checkout, and leaves the job's settings as they are.
trust_by_file() {
  local settings=$git_wrapper/git/config real_git
  real_git=$(PATH=${PATH#"$git_wrapper/bin:"} command -v git)
  mkdir -p "$git_wrapper/git" "$git_wrapper/bin"
  git config --file "$settings" include.path "${XDG_CONFIG_HOME:-~/.config}/git/config"
  git config --file "$settings" --add safe.directory "$1"
  # For submodules. The first versions that check the owner do not know the star.
  git config --file "$settings" --add safe.directory '*'
  printf '#!/usr/bin/env bash\nXDG_CONFIG_HOME=%q exec %q "$@"\n' "$git_wrapper" "$real_git" >"$git_wrapper/bin/git"
  chmod +x "$git_wrapper/bin/git"
  PATH=$git_wrapper/bin:$PATH
}

path=$(scan_path)
[[ -e $path ]] || fail "The path '${INPUT_PATH:-.}' does not exist. Run actions/checkout first, and give a path relative to the workspace."
[[ -d $path ]] || path=$(dirname "$path")
top=$(
  cd -P "$path"
  until [[ -e .git || . -ef .. ]]; do cd -P ..; done
  pwd
)

checkout='' no_checkout=''
if ! command -v git >/dev/null; then
  no_checkout="git is not on PATH. Install it before actions/checkout runs."
elif [[ ! -e $top/.git ]]; then
  no_checkout="The path is not in a git repository. actions/checkout makes one only if git 2.18 or later is installed before it runs."
else
  git -C "$top" rev-parse 2>/dev/null || trust_by_file "$top"
  checkout=$(git -C "$top" rev-parse --show-toplevel 2>/dev/null) ||
    no_checkout="git refuses the checkout: $(git -C "$top" rev-parse --show-toplevel 2>&1 || true)"
fi
[[ -n $checkout || $INPUT_MODE != fix ]] || fail "mode: fix cannot make a commit. $no_checkout"
output checkout "${checkout:-$PWD}"

case ${GITHUB_EVENT_NAME:-} in
  pull_request*) base=${PULL_REQUEST_BASE:-} ;;
  merge_group) base=${MERGE_GROUP_BASE:-} ;;
  *) exit 0 ;;
esac
[[ $base =~ ^[0-9a-f]{40,64}$ ]] || fail "The $GITHUB_EVENT_NAME event names no base commit."
[[ -n $checkout ]] || fail "The base commit cannot be read. $no_checkout"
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
