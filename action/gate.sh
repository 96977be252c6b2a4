#!/usr/bin/env bash
# Ends the Action with the scan's verdict.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

if [[ ${UPLOAD_OUTCOME:-} == failure ]]; then
  annotate warning "GitHub refused the upload to code scanning. It needs the permission security-events: write, and code scanning turned on for the repository. Set upload-sarif: false to do without."
fi

case ${EXIT_CODE:-} in
  0) exit 0 ;;
  1)
    findings="$BLOCKING findings block"
    [[ $BLOCKING != 1 ]] || findings="1 finding blocks"
    annotate error "$findings. The job summary says what to upgrade."
    exit 1
    ;;
  3)
    annotate error "The scan is incomplete, so it cannot pass. The job summary says what is missing."
    exit 3
    ;;
  *) fail "fscan could not scan. The log of the scan says why." ;;
esac
