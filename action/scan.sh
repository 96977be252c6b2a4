#!/usr/bin/env bash
# Scans once and publishes the reports. The verdict is left to gate.sh, so that
# the upload between them runs whatever was found.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

path=$(scan_path)
reports=$(mktemp -d "$RUNNER_TEMP/fscan-reports.XXXXXX")
arguments=(
  "$path"
  --output "json=$reports/fscan.json"
  --output "sarif=$reports/fscan.sarif"
  --output "markdown=$reports/fscan.md"
  --output "html=$reports/fscan.html"
  --output "github=$reports/annotations"
  --refresh
  --counts "$reports/counts"
)
add_policy_arguments
if enabled upload-sarif "$INPUT_UPLOAD_SARIF"; then upload=true; else upload=false; fi
# A merge queue's branch may be gone by the time of the upload, and the pull request has had its own.
[[ ${GITHUB_EVENT_NAME:-} != merge_group ]] || upload=false

# With or without only-new, the policy is the base's, so that a change cannot approve itself.
[[ -z $BASE ]] || arguments+=("--since=$BASE")
[[ -z $BASE || -z $INPUT_REVIEW ]] || arguments+=("--review=$INPUT_REVIEW")
if enabled allow-unverified "$INPUT_ALLOW_UNVERIFIED" && [[ -n $BASE ]]; then arguments+=(--allow-unverified); fi
enabled only-new "$INPUT_ONLY_NEW" || arguments+=(--block-existing)

# Uploads in one category replace each other, so each path gets its own.
category=fscan${path#.}
output category "${INPUT_CATEGORY:-${category%/}}"

[[ -z $INPUT_REGISTRY ]] || export FSCAN_REGISTRY_URL=$INPUT_REGISTRY
[[ -z $INPUT_SNAPSHOT_URL ]] || export FSCAN_SNAPSHOT_URL=$INPUT_SNAPSHOT_URL
[[ -z $INPUT_SNAPSHOT_TOKEN ]] || export FSCAN_SNAPSHOT_TOKEN=$INPUT_SNAPSHOT_TOKEN
[[ -z $INPUT_TOKEN ]] || export GITHUB_TOKEN=$INPUT_TOKEN

if [[ -n $DATABASE_FOLDER ]]; then
  export FSCAN_DB=$DATABASE_FOLDER/advisories.db
  # Cache entries cannot be replaced, so a damaged one would fail every run.
  if [[ -e $FSCAN_DB ]] && ! "$BINARY" db verify >/dev/null 2>&1; then
    echo "The cached database is damaged, and is fetched anew."
    rm -f "$FSCAN_DB"
  fi
fi

status=0
run_fscan "$reports/errors" "${arguments[@]}" || status=$?
output exit-code "$status"

# The counts are written last, so without them no report is to be trusted.
if [[ ! -s $reports/counts ]]; then
  output complete false
  show_errors "fscan could not scan" "$reports/errors"
  exit 0
fi

# In mode fix, the scan refreshes the data and sets the outputs, and the fix does the telling.
if [[ $INPUT_MODE == fix ]]; then
  upload=false
else
  cat "$reports/annotations"
  cat "$reports/fscan.md" >>"$GITHUB_STEP_SUMMARY"
fi
cat "$reports/counts" >>"$GITHUB_OUTPUT"
output json-file "$reports/fscan.json"
output markdown-file "$reports/fscan.md"
output html-file "$reports/fscan.html"

# Code scanning closes every alert that an upload leaves out.
if grep -qx missing-inputs=0 "$reports/counts"; then
  output sarif-file "$reports/fscan.sarif"
  output upload "$upload"
elif [[ $upload == true ]]; then
  annotate warning "Nothing was uploaded to code scanning: a lockfile or advisory data was missing, and the upload would have closed real alerts."
fi
