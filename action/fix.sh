#!/usr/bin/env bash
# Runs fscan fix, with the token out of reach of the package manager and the verify command.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

arguments=(fix "$(scan_path)" --pull-request-files "$FIX_FOLDER")
add_policy_arguments
# The scan has just refreshed the data, with the tokens that this step lacks.
enabled online "$INPUT_ONLINE" || arguments+=(--offline)
if enabled major "$INPUT_MAJOR"; then arguments+=(--major); fi
if enabled overrides "$INPUT_OVERRIDES"; then arguments+=(--overrides); fi
if enabled allow-breaking "$INPUT_ALLOW_BREAKING"; then arguments+=(--allow-breaking); fi
[[ -z $INPUT_VERIFY ]] || arguments+=("--verify=$INPUT_VERIFY")
if enabled prune-overrides "$INPUT_PRUNE_OVERRIDES"; then arguments+=(--prune-overrides); fi
while IFS= read -r name; do arguments+=("--package=$name"); done < <(names "$INPUT_PACKAGES")
while IFS= read -r name; do arguments+=("--workspace=$name"); done < <(items "$INPUT_WORKSPACES")
while IFS= read -r name; do arguments+=("--pass-env=$name"); done < <(names "$INPUT_PASS_ENV")
for name in $WITHHELD_VARIABLES; do export "$name="; done
[[ -z $INPUT_SNAPSHOT_URL ]] || export FSCAN_SNAPSHOT_URL=$INPUT_SNAPSHOT_URL
[[ -z $DATABASE_FOLDER ]] || export FSCAN_DB=$DATABASE_FOLDER/advisories.db

header_pattern='^http\.(.*\.)?extraheader$'

# git_settings lists the files in which actions/checkout persists its token as a header:
# up to v5 the settings of each repository and submodule, from v6 a file that they include.
git_settings() {
  local field
  cd "$CHECKOUT"
  # git names the files that this checkout reads, whatever they are called.
  while IFS= read -r -d '' field; do
    case $field in
      file:/* | file:[A-Za-z]:*) printf '%s\0' "${field#file:}" ;;
      file:*) printf '%s\0' "$PWD/${field#file:}" ;;
    esac
  done < <(git config --local --includes --show-origin --null --name-only --get-regexp "$header_pattern")
  printf '%s\0' "$RUNNER_TEMP"/git-credentials-*.config
  find "$GITHUB_WORKSPACE" -name node_modules -prune -o -path '*/.git/*' -name config -type f -print0
}

# The originals wait in this shell's memory, and are put back for the job's later steps.
files=() originals=()
restore_settings() {
  for ((i = 0; i < ${#files[@]}; i++)); do printf '%s\n' "${originals[i]}" >"${files[i]}"; done
}
trap restore_settings EXIT

while IFS= read -r -d '' file; do
  headers=$(git config --file "$file" --name-only --get-regexp "$header_pattern" 2>/dev/null | sort -u) || continue
  files+=("$file") originals+=("$(<"$file")")
  while read -r header; do git config --file "$file" --unset-all "$header"; done <<<"$headers"
done < <(git_settings)

# Through these files a program sets variables, PATH and outputs for the next step, which has the token.
runner_files=(GITHUB_ENV GITHUB_PATH GITHUB_OUTPUT GITHUB_STATE GITHUB_STEP_SUMMARY)
export -n "${runner_files[@]?}"
# The runner's own tokens would let a program write to the cache, or sign in as this job.
unset ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN

status=0
run_fscan "$FIX_FOLDER/errors" "${arguments[@]}" || status=$?

# A program can find those files without their names. They are this step's own, and it has written nothing yet.
for name in "${runner_files[@]}"; do
  [[ -z ${!name:-} ]] || : >"${!name}"
done

# The other exit codes say what is left, which the counts tell more exactly.
if [[ $status == 2 || ! -s $FIX_FOLDER/counts ]]; then
  show_errors "fscan could not fix" "$FIX_FOLDER/errors"
  exit 2
fi
cat "$FIX_FOLDER/body.md" >>"$GITHUB_STEP_SUMMARY"
cat "$FIX_FOLDER/counts" >>"$GITHUB_OUTPUT"
