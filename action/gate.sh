#!/usr/bin/env bash
# Ends the Action with the scan's verdict.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

if [[ ${UPLOAD_OUTCOME:-} == failure ]]; then
  annotate warning "GitHub refused the upload to code scanning. It needs the permission security-events: write, and code scanning turned on for the repository. Set upload-sarif: false to do without."
fi

# announce COUNT NOUN ADVICE says how many of something block, if any do.
announce() {
  case $1 in
    0) ;;
    1) annotate error "1 $2 blocks. $3" ;;
    *) annotate error "$1 $2s block. $3" ;;
  esac
}

case ${EXIT_CODE:-} in
  0) exit 0 ;;
  1)
    changes=${BLOCKING_CHANGES:-0}
    announce $((BLOCKING - changes)) finding "The job summary says what to upgrade."
    announce "$changes" "flagged change" "The job summary says what to look at."
    exit 1
    ;;
  3)
    annotate error "The scan is incomplete, so it cannot pass. The job summary says why, and what to do."
    exit 3
    ;;
  *) fail "fscan could not scan. The log of the scan says why." ;;
esac
