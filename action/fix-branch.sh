# shellcheck shell=bash
# The git side of the pull request. Its branch is always one commit on top of the base.

# The token that the checkout persisted may be another one, whose pushes start no CI.
configure_git "http.${GITHUB_SERVER_URL:-https://github.com}/.extraheader" ''
# A project's hooks would run with the token.
configure_git core.hooksPath /dev/null

# remote_tip BRANCH prints the commit that a branch has on GitHub now, or nothing.
remote_tip() {
  with_token ls-remote origin "refs/heads/$1" | awk -v ref="refs/heads/$1" '$2 == ref { print $1 }'
}

# write_tree prints a tree that is HEAD's, but for the files that the fix wrote.
write_tree() (
  export GIT_INDEX_FILE=$FIX_FOLDER/index
  git read-tree HEAD && git update-index --add -z --stdin <"$FIX_FOLDER/files" && git write-tree --missing-ok
)

# change_id TREE names the files' contents before and after. It stays the same while
# the base gains commits that do not touch them.
change_id() {
  git diff-tree -r HEAD "$1" | git hash-object --stdin
}

# commit_message TREE TITLE prints a message that records what the commit fixes, its tree and its parent.
commit_message() {
  printf '%s\n\nFscan-Change: %s\n' "$2" "$(change_id "$1")"
  printf 'Fscan-Done: %s\n' "$(<"$FIX_FOLDER/done")"
  printf 'Fscan-Commit: %s %s\n' "$1" "$(git rev-parse HEAD)"
}

# field COMMIT NAME prints a header or a trailer. git log would hide a shallow commit's parent.
field() {
  git cat-file commit "$1" | sed -n "s/^$2 //p"
}

# is_ours COMMIT tests that a commit still has the tree and the parent that its message records.
# Its author tells nothing: other workflows commit under the same name, and an amended commit keeps it.
is_ours() {
  [[ $(field "$1" Fscan-Commit:) == "$(field "$1" tree) $(field "$1" parent)" ]]
}

# failed_at_part_of COMMIT tests whether this run failed at something that a commit has done.
# A commit that does not say what it has done may have done anything.
failed_at_part_of() {
  local done_there mark
  done_there=$(field "$1" Fscan-Done:)
  for mark in $(<"$FIX_FOLDER/failed"); do
    [[ -n $done_there && " $done_there " != *" $mark "* ]] || return 0
  done
  return 1
}

# replace_branch OLD NEW moves the branch, or deletes it if NEW is empty. The lease makes that fail if
# someone has pushed since OLD was read. It is one move: by way of the base, it would close the pull request.
replace_branch() {
  local ref=refs/heads/$FIX_BRANCH verb=pushed said now advice=
  [[ -n $2 ]] || verb=deleted
  said=$(with_token push --quiet --no-follow-tags --recurse-submodules=no "--force-with-lease=$ref:$1" origin "$2:$ref" 2>&1) && return

  if now=$(remote_tip "$FIX_BRANCH") && [[ $now != "$1" ]]; then
    advice=" Someone has just pushed to it, so run the job again."
  elif [[ $said == *GH013:* || $said == *GH006:* ]]; then # GitHub's codes for a ruleset and for a protected branch.
    advice=" A rule of the repository refuses that. Leave this branch out of the rule, or let the token bypass it."
  elif [[ $said == *"error: 403"* || $said == *"Authentication failed"* ]]; then
    advice=" The token needs contents: write."
  fi
  fail "The branch $FIX_BRANCH could not be $verb.$advice"$'\n'"$said"
}
