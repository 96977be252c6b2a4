# shellcheck shell=bash
# What the Action's steps share. They must run in bash 3.2, which macOS has.
set -euo pipefail

# Windows runners give backslashes, which not every tool takes.
RUNNER_TEMP=${RUNNER_TEMP//\\//}
GITHUB_ACTION_PATH=${GITHUB_ACTION_PATH//\\//}

# configure_git KEY VALUE holds for every git that this step starts, fscan's too.
configure_git() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" "GIT_CONFIG_COUNT=$((count + 1))"
}

# In a container job the checkout belongs to another user, and git would refuse it.
configure_git safe.directory '*'
# That trust must not extend to a committed folder that looks like a bare repository.
configure_git safe.bareRepository explicit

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

# scan_path prints the path input so that it cannot be read as a flag or a command.
scan_path() {
  case ${INPUT_PATH:-.} in
    . | ./* | /* | [A-Za-z]:[/\\]*) printf '%s' "${INPUT_PATH:-.}" ;;
    *) printf './%s' "$INPUT_PATH" ;;
  esac
}
