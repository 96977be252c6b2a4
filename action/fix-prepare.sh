#!/usr/bin/env bash
# Checks that the job can make a pull request, names its branch, and finds where the
# job keeps the token, so that the step that runs the package manager need not have it.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

[[ $INPUT_MODE == fix ]] || fail "The input mode must be scan or fix, not '$INPUT_MODE'."
case ${GITHUB_EVENT_NAME:-} in
  pull_request* | merge_group) fail "mode: fix does not run on $GITHUB_EVENT_NAME. Use schedule, push or workflow_dispatch." ;;
esac
[[ -n $INPUT_TOKEN ]] || fail "mode: fix needs the input token, and it is empty."
command -v gh >/dev/null || fail "mode: fix needs gh, GitHub's command line, on PATH."

cd "$CHECKOUT"
base=$(git symbolic-ref --quiet HEAD 2>/dev/null) ||
  fail "mode: fix needs a checkout of a branch. Give actions/checkout a branch as its ref."
base=${base#refs/heads/}
[[ $(git rev-parse HEAD) == "$(git rev-parse --quiet --verify "refs/remotes/origin/$base")" ]] ||
  fail "The checkout of $base has commits of its own, which the pull request would hold too. Give fscan a job of its own."
origin=$(git config remote.origin.url) || origin=
[[ ${origin%.git} =~ [:/]([A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+)$ ]] || fail "The remote origin names no repository on GitHub."
output repository "${BASH_REMATCH[1]}"
output base-branch "$base"

# Each base, path and choice of packages has its own pull request, or one job would close another's.
path=$(scan_path)
path=${path#"$GITHUB_WORKSPACE"}
suffix=$(printf '%s' "${path#.}" | LC_ALL=C tr -cs 'A-Za-z0-9_' - | sed -e 's/^-//' -e 's/-$//')
# Without a hash, a/b and a-b would share a branch.
plain='^[A-Za-z0-9_/]*$'
[[ ${path#.} =~ $plain ]] || suffix+=${suffix:+-}$(printf '%s' "${path#.}" | git hash-object --stdin | cut -c1-7)
choice=$({ names "$INPUT_PACKAGES" && items "$INPUT_WORKSPACES" | sed 's/^/workspace /'; } | LC_ALL=C sort -u)
[[ -z $choice ]] || suffix+=${suffix:+-}only-$(printf '%s' "$choice" | git hash-object --stdin | cut -c1-7)
branch=${INPUT_BRANCH:-fscan/fix/$base${suffix:+--$suffix}}
git check-ref-format "refs/heads/$branch" || fail "The input branch is no valid name for a branch: '$branch'."
[[ $branch != "$base" ]] || fail "The input branch must differ from $base, which the pull request merges into."
output branch "$branch"

# What earlier steps changed or made is not the fix, and must not be committed with it.
folder=$(mktemp -d "$RUNNER_TEMP/fscan-fix.XXXXXX")
{
  git diff --name-only --no-renames HEAD --
  git ls-files --others --exclude=node_modules
} >"$folder/uncommitted"
output folder "$folder"

basic_credential=$(printf 'x-access-token:%s' "$INPUT_TOKEN" | base64 | tr -d '\n')
holds_token() {
  [[ $1 == *"$INPUT_TOKEN"* || $1 == *"$basic_credential"* ]]
}
remedy="where the package manager could read it. Use a token that can only read there."

# The headers in the checkout's own settings are left out: fix.sh takes those away.
settings=$(git config --list --show-scope | sed -E '/^local[[:space:]]+http\.(.*\.)?extraheader=/d') ||
  fail "git could not list its settings. mode: fix needs git 2.26 or later, and this is $(git --version)."
if holds_token "$settings"; then fail "The token is in git's settings, $remedy"; fi
config=${XDG_CONFIG_HOME:-~/.config}
for file in ~/.git-credentials ~/.netrc ~/.npmrc ~/.yarnrc ~/.yarnrc.yml ~/.bunfig.toml "${NPM_CONFIG_USERCONFIG:-}" \
  "$config/git/credentials" "${GH_CONFIG_DIR:-$config/gh}/hosts.yml"; do
  if [[ -f $file ]] && holds_token "$(<"$file")"; then fail "The token is in $file, $remedy"; fi
done

withheld=
for name in $(compgen -e); do
  if [[ $name != INPUT_TOKEN ]] && holds_token "${!name:-}"; then withheld+=" $name"; fi
done
if [[ -n $INPUT_VERIFY ]]; then
  # Emptying a variable is not enough here: a program can read those that its parents started with.
  [[ -z $withheld ]] ||
    fail "The verify command could read the token in:$withheld. Set such a variable only on other steps, not on the job."
  # This is how actions/checkout persists its ssh-key.
  [[ $(git config --local core.sshCommand) != *RUNNER_TEMP* ]] ||
    fail "The verify command could read the checkout's SSH key. Give actions/checkout persist-credentials: false."
fi
[[ -z $withheld ]] || annotate notice "The package manager does not get these variables, which hold the token:$withheld."
output withheld-variables "$withheld"
