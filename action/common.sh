# shellcheck shell=bash
# What the Action's steps share. They must run in bash 3.2, which macOS has.
set -euo pipefail

# Windows runners give backslashes, which not every tool takes.
RUNNER_TEMP=${RUNNER_TEMP//\\//}
GITHUB_ACTION_PATH=${GITHUB_ACTION_PATH//\\//}

# configure_git KEY VALUE holds for every git that this step starts, fscan's too.
# This is the variable that git -c sets. GIT_CONFIG_COUNT would need git 2.31.
configure_git() {
  export GIT_CONFIG_PARAMETERS="${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }'$1=$2'"
}

# In a container job the checkout belongs to another user, and git would refuse it.
configure_git safe.directory '*'
# That trust must not extend to a committed folder that looks like a bare repository.
configure_git safe.bareRepository explicit
# Git before 2.38 takes that trust only from a file, so base.sh may put a wrapper here.
git_wrapper=$RUNNER_TEMP/fscan-git
[[ ! -x $git_wrapper/bin/git ]] || PATH=$git_wrapper/bin:$PATH

# annotate LEVEL MESSAGE shows an error, a warning or a notice on the run.
annotate() {
  local message=${2//'%'/%25}
  message=${message//$'\r'/%0D}
  message=${message//$'\n'/%0A}
  printf '::%s title=fscan::%s\n' "$1" "$message"
}

# fail MESSAGE ends the step, and so the Action.
fail() {
  annotate error "$1"
  exit 2
}

# output NAME VALUE sets an output of the step.
output() {
  [[ $2 != *[$'\r\n']* ]] || fail "The value for $1 must be one line."
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# enabled NAME VALUE tests a boolean input. A mistyped one must not pass for false.
enabled() {
  case $2 in
    true | True | TRUE) return 0 ;;
    false | False | FALSE) return 1 ;;
    *) fail "The input $1 must be true or false, not '$2'." ;;
  esac
}

# items TEXT prints each item of a list input on a line. Commas or line breaks part them.
items() {
  printf '%s\n' "$1" | tr ',' '\n' | sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d'
}

# names TEXT is items for names that hold no space, so that a space parts them too.
names() {
  items "${1//[[:space:]]/,}"
}

# scan_path prints the path input so that it cannot be read as a flag or a command.
scan_path() {
  case ${INPUT_PATH:-.} in
    . | ./* | /* | [A-Za-z]:[/\\]*) printf '%s' "${INPUT_PATH:-.}" ;;
    *) printf './%s' "$INPUT_PATH" ;;
  esac
}

# add_policy_arguments appends to arguments the inputs that a scan and a fix share.
add_policy_arguments() {
  [[ -z $INPUT_FAIL_ON ]] || arguments+=("--fail-on=$INPUT_FAIL_ON")
  if enabled omit-dev "$INPUT_OMIT_DEV"; then arguments+=(--omit=dev); fi
  if enabled ignore-not-in-use "$INPUT_IGNORE_NOT_IN_USE"; then arguments+=(--ignore-not-in-use); fi
  if enabled ignore-tools "$INPUT_IGNORE_TOOLS"; then arguments+=(--ignore-tools); fi
  if enabled online "$INPUT_ONLINE"; then arguments+=(--online); fi
}

# run_fscan ERRORS ARGUMENT... runs fscan, and copies its standard error to a file.
# Its output quotes lockfiles and advisories, whose text must not command the runner.
run_fscan() {
  local resume status=0
  resume=fscan-$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$resume"
  { "$BINARY" "${@:2}" 2>&1 >&3 | tee "$1"; } 3>&1 || status=$?
  echo "::$resume::"
  return "$status"
}

# show_errors HEADING ERRORS puts the end of that file on the run and in its summary.
show_errors() {
  annotate error "$(tail -n 10 "$2")"
  {
    printf '## %s\n\n' "$1"
    tail -n 10 "$2" | sed 's/^/    /'
  } >>"$GITHUB_STEP_SUMMARY"
}

# with_token runs git, which asks for the token only if the checkout kept none, and
# only for this server. The helper's own shell reads it, so no argument holds it.
with_token() {
  local helper=credential.${GITHUB_SERVER_URL:-https://github.com}.helper
  # shellcheck disable=SC2016
  local answer='!answer() { echo username=x-access-token; echo "password=$INPUT_TOKEN"; }; answer'
  GIT_TERMINAL_PROMPT=0 git -c "$helper=" -c "$helper=$answer" "$@"
}

# fetch_commit COMMIT brings a commit from origin, unless it is here.
fetch_commit() {
  # With a protocol allowed, asking would make a partial clone fetch the whole history.
  if GIT_ALLOW_PROTOCOL='' git rev-parse --quiet --verify "$1^{commit}" >/dev/null 2>&1; then return; fi
  local fetch=(fetch --quiet --no-tags --no-recurse-submodules)
  # A depth would make a full clone shallow for the steps that follow.
  [[ $(git rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
  with_token "${fetch[@]}" origin "$1"
}
