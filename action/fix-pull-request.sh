#!/usr/bin/env bash
# Opens, updates or closes the one pull request, so that it holds what the fix wrote.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"
# shellcheck source=action/fix-branch.sh
source "$GITHUB_ACTION_PATH/action/fix-branch.sh"
# shellcheck source=action/fix-commit.sh
source "$GITHUB_ACTION_PATH/action/fix-commit.sh"
cd "$CHECKOUT"

# api METHOD PATH ARGUMENT... calls GitHub about this repository. gh reads the token from
# one variable for github.com and from the other for an Enterprise Server.
api() {
  GH_TOKEN=$INPUT_TOKEN GH_ENTERPRISE_TOKEN=$INPUT_TOKEN GH_NO_UPDATE_NOTIFIER=1 GH_TELEMETRY=false \
    gh api --method "$1" "${GITHUB_API_URL:-https://api.github.com}/repos/$REPOSITORY/$2" "${@:3}"
}

# refused VERB ends the step after a call that failed.
refused() {
  local setting="Allow GitHub Actions to create and approve pull requests"
  fail "The pull request could not be $1. The token needs pull-requests: write, and the default one also the setting '$setting'."
}

# finish OUTCOME LEVEL MESSAGE ends the step, and says what became of the pull request.
finish() {
  output outcome "$1"
  [[ $1 == none ]] || output url "$url"
  annotate "$2" "$3"
  printf '%s\n' "$3" >>"$GITHUB_STEP_SUMMARY"
  exit 0
}

# read_github sets tip to the branch's commit, and the rest from its open or latest pull
# request. state is open, closed or merged, or empty if it says nothing about that commit.
read_github() {
  tip=$(remote_tip "$FIX_BRANCH") || fail "The repository could not be read. The token needs contents: write."
  [[ -z $tip ]] || fetch_commit "$tip" || fail "The branch $FIX_BRANCH could not be fetched."

  local found head base query='
    map(select(.state == "open")) + . | .[0] // empty
    | [.number, (if .merged_at then "merged" else .state end), .head.sha, .base.ref, .html_url,
       (.body // "" | capture("<!-- fscan (?<id>[0-9a-f]+) -->").id)]
    | join(" ")'
  found=$(api GET pulls --raw-field "head=${REPOSITORY%/*}:$FIX_BRANCH" --raw-field state=all --jq "$query") || refused "looked up"
  read -r number state head base url posted_id <<<"$found"
  [[ $state == open || $head == "$tip" ]] || state='' url=''
  [[ $state != open || $base == "$BASE_BRANCH" ]] || fail "$url merges $FIX_BRANCH into $base, not $BASE_BRANCH. Set another branch."
}

close_pull_request() {
  if [[ $COMPLETE != true || $FIX_FAILED != false ]]; then
    [[ $state != open ]] || finish held warning "$url stays open, because this run could not tell whether it is still needed."
    finish none notice "No pull request was opened."
  fi
  if [[ $state == open ]]; then
    # A job that is run again starts from its old commit.
    [[ $(remote_tip "$BASE_BRANCH") == "$(git rev-parse HEAD)" ]] ||
      finish held notice "$url stays open, because $BASE_BRANCH has moved since this job's commit."
    api PATCH "pulls/$number" --raw-field state=closed --silent || refused closed
    api POST "issues/$number/comments" --raw-field "body=Closed: fscan has nothing left to change on \`$BASE_BRANCH\`." --silent ||
      annotate warning "No comment could be left on $url."
  fi
  [[ -z $tip ]] || replace_branch "$tip" ''
  [[ $state != open ]] || finish closed notice "Closed $url: there is nothing left to change."
  finish none notice "There is nothing to change, so no pull request is needed."
}

# read_fix sets tree, title and text_id, and writes the pull request's body.
read_fix() {
  tree=$(write_tree) ||
    fail "The fix changed a file that this repository does not hold, such as a submodule's. Exclude it in .fscan.yaml."
  local mixed
  mixed=$(comm -12 <(git diff-tree -r --name-only HEAD "$tree" | sort) <(sort "$FIX_FOLDER/uncommitted"))
  [[ -z $mixed ]] ||
    fail "An earlier step changed or made ${mixed//$'\n'/, }, so the fix cannot be committed alone. Give fscan a job of its own."

  title="Fix vulnerable dependencies"
  ((FIXED > 0)) || title="Remove overrides that are no longer needed"
  title=${INPUT_TITLE:-$title}
  # The text is compared by its hash, so that a person's edit lasts until there is news.
  text_id=$({ echo "$title" && cat "$FIX_FOLDER/body.md"; } | git hash-object --stdin)
  {
    cat "$FIX_FOLDER/body.md"
    printf '\n---\nfscan keeps this pull request up to date, until someone else pushes to its branch.\n<!-- fscan %s -->\n' "$text_id"
  } >"$FIX_FOLDER/pull-request.md"
}

# label_and_ask_for_reviews makes a call for each name, since GitHub refuses a whole list for one bad name.
# It is for a new pull request only, so that what a person takes off stays off.
label_and_ask_for_reviews() {
  local name reviewer said
  while IFS= read -r name; do
    said=$(api POST "issues/$number/labels" --raw-field "labels[]=$name" --silent 2>&1) ||
      annotate warning "The label '$name' could not be added. $said"
  done < <(items "$INPUT_LABELS")
  while IFS= read -r name; do
    case $name in
      */*) reviewer="team_reviewers[]=${name#*/}" ;;
      *) reviewer="reviewers[]=${name#@}" ;;
    esac
    said=$(api POST "pulls/$number/requested_reviewers" --raw-field "$reviewer" --silent 2>&1) ||
      annotate warning "'$name' could not be asked for a review. $said"
  done < <(names "$INPUT_REVIEWERS")
}

publish_pull_request() {
  local is_current=false commit
  # A night on which a source or the registry is down must not shrink a fix that is under review.
  if [[ $state == open ]] && { [[ $COMPLETE != true ]] || failed_at_part_of "$tip"; }; then
    finish held warning "$url stays as it is, because this run could not work out the whole fix."
  fi
  read_fix
  if [[ -n $tip && $state != merged && $(field "$tip" Fscan-Change:) == "$(change_id "$tree")" ]]; then is_current=true; fi

  if [[ $is_current == false ]]; then
    commit=$(make_commit "$tree" "$(commit_message "$tree" "$title")")
    replace_branch "$tip" "$commit"
  elif [[ $state == closed ]]; then
    finish declined notice "$url had this same fix and was closed. To get it again, reopen it or delete the branch $FIX_BRANCH."
  elif [[ $state == open && $posted_id == "$text_id" ]]; then
    finish unchanged notice "$url is up to date."
  fi

  local text=(--raw-field "title=$title" --field "body=@$FIX_FOLDER/pull-request.md")
  if [[ $state == open ]]; then
    api PATCH "pulls/$number" "${text[@]}" --silent || refused updated
    finish updated notice "Updated $url"
  fi
  url=$(api POST pulls "${text[@]}" --raw-field "head=$FIX_BRANCH" --raw-field "base=$BASE_BRANCH" --jq .html_url) || refused opened
  number=${url##*/}
  label_and_ask_for_reviews
  finish opened notice "Opened $url"
}

read_github
# Commits that were merged are safe in the base, whoever made them.
if [[ -n $tip && $state != merged ]] && ! is_ours "$tip"; then
  finish held warning "The branch $FIX_BRANCH has someone else's commits, so it is left alone. Merge or delete it to get new fixes."
elif [[ -s $FIX_FOLDER/files ]]; then
  publish_pull_request
else
  close_pull_request
fi
