# shellcheck shell=bash
# Makes the fix's commit. GitHub signs one that a bot makes through its API, if it names no author.
# The calls here move no branch, which replace_branch does with a lease that the API lacks.

# upload_tree TREE sends the files that differ from HEAD's, and has GitHub make the same tree of them.
upload_tree() {
  local entries=() mode blob path made
  while IFS=' ' read -r -d '' _ mode _ blob _ && IFS= read -r -d '' path; do
    # A lockfile is too large for an argument.
    git cat-file blob "$blob" | base64 | tr -d '\r\n' >"$FIX_FOLDER/blob" || return
    api POST git/blobs --raw-field encoding=base64 --field "content=@$FIX_FOLDER/blob" --silent || return
    entries+=(--raw-field "tree[][path]=$path" --raw-field "tree[][mode]=$mode")
    entries+=(--raw-field "tree[][type]=blob" --raw-field "tree[][sha]=$blob")
  done < <(git diff-tree -r -z --no-renames HEAD "$1")
  made=$(api POST git/trees --raw-field "base_tree=$(field HEAD tree)" ${entries[@]+"${entries[@]}"} --jq .sha) || return
  [[ $made == "$1" ]] || {
    echo "GitHub made the tree $made in place of $1." >&2
    return 1
  }
}

# signed_commit TOKEN TREE MESSAGE prints a commit that GitHub has signed, or fails and says why.
signed_commit() {
  local INPUT_TOKEN=$1 signed
  upload_tree "$2" || return
  signed=$(api POST git/commits --raw-field "message=$3" --raw-field "tree=$2" --raw-field "parents[]=$(git rev-parse HEAD)" \
    --jq 'select(.verification.verified) | .sha') || return
  [[ -n $signed ]] || {
    echo "GitHub signs only for an App's token, or for the job's own with contents: write." >&2
    return 1
  }
  # With a depth the commit would lose its parent here, and could not be pushed.
  with_token fetch --quiet --no-tags --no-recurse-submodules origin "$signed" && echo "$signed"
}

unsigned_commit() {
  local name='github-actions[bot]' email='41898282+github-actions[bot]@users.noreply.github.com'
  GIT_AUTHOR_NAME=$name GIT_AUTHOR_EMAIL=$email GIT_COMMITTER_NAME=$name GIT_COMMITTER_EMAIL=$email \
    git commit-tree --no-gpg-sign -p HEAD -m "$2" "$1"
}

# make_commit TREE MESSAGE prints the commit. It is unsigned only if GitHub will not sign, as for a file that is too large for the API.
make_commit() {
  # A personal token gets no signature, so the job's own is tried first.
  local signer signers=("$BUILT_IN_TOKEN")
  [[ $INPUT_TOKEN == "$BUILT_IN_TOKEN" ]] || signers+=("$INPUT_TOKEN")
  for signer in "${signers[@]}"; do
    if signed_commit "$signer" "$1" "$2" 2>"$FIX_FOLDER/unsigned"; then return; fi
  done
  annotate notice "The commit is unsigned, so a rule that demands signatures would block it. $(<"$FIX_FOLDER/unsigned")" >&2
  unsigned_commit "$1" "$2"
}
