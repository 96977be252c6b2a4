#!/usr/bin/env bash
# Ends the Action with the fix's verdict. It fails only for what needs a person now.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

if [[ $MALWARE == true ]]; then
  annotate error "The project has malware, which fscan never changes by itself. The job summary says what to do."
  exit 1
elif [[ $COMPLETE != true ]]; then
  annotate error "The scan is incomplete, so there may be more to fix. The job summary says why."
  exit 3
elif [[ $FIX_FAILED == true && $FIXED == 0 ]]; then
  fail "The fix failed. The job summary says why."
elif ((LEFT > 0)); then
  annotate warning "Findings that the fix leaves: $LEFT. The job summary says why."
fi
