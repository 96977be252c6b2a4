# shellcheck shell=bash
# The git side of the pull request. Its branch is always one commit on top of the base.

# The token that the checkout persisted may be another one, whose pushes start no CI.
configure_git "http.${GITHUB_SERVER_URL:-https://github.com}/.extraheader" ''
# A project's hooks would run with the token.
configure_git core.hooksPath /dev/null

export GIT_AUTHOR_NAME='github-actions[bot]' GIT_AUTHOR_EMAIL='41898282+github-actions[bot]@users.noreply.github.com'
export GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL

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

# write_commit TREE TITLE prints a commit whose message records what it fixes, its tree and its parent.
write_commit() {
  git commit-tree --no-gpg-sign -p HEAD -m "$2" -m "Fscan-Change: $(change_id "$1")
Fscan-Done: $(<"$FIX_FOLDER/done")
Fscan-Commit: $1 $(git rev-parse HEAD)" "$1"
}

# field COMMIT NAME prints a header or a trailer. git log would hide a shallow commit's parent.
field() {
  git cat-file commit "$1" | sed -n "s/^$2 //p"
}

# is_ours COMMIT tests that a commit is as write_commit made it. The name alone would not
# do: other workflows commit under it too, and an amended commit keeps its author.
is_ours() {
  [[ $(field "$1" committer) == "$GIT_COMMITTER_NAME <"* && $(field "$1" Fscan-Commit:) == "$(field "$1" tree) $(field "$1" parent)" ]]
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

# replace_branch OLD NEW moves the branch, or deletes it if NEW is empty. The lease makes
# that fail if someone has pushed since OLD was read.
replace_branch() {
  local ref=refs/heads/$FIX_BRANCH
  with_token push --quiet --no-follow-tags --recurse-submodules=no "--force-with-lease=$ref:$1" origin "$2:$ref" ||
    fail "The branch $FIX_BRANCH could not be pushed. The token needs contents: write. If someone has just pushed to it, run the job again."
}
