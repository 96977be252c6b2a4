package action_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
)

// The stand-in's calls that write git objects, and its rules for a push.

const signatureHeader = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n stand-in\n -----END PGP SIGNATURE-----\n"

// The rules are bodies of a pre-receive hook, in GitHub's words.
const (
	ruleOfSignatures = `git cat-file commit "$new" | grep -q ^gpgsig || refuse "Commits must have verified signatures."`
	ruleOfNoForce    = `git merge-base --is-ancestor "$old" "$new" || refuse "Cannot force-push to this branch"`
)

func (g *gitHub) enforce(rule string) {
	const hook = `#!/bin/sh
read -r old new ref
refuse() { printf 'error: GH013: Repository rule violations found for %s.\n- %s\n' "$ref" "$1" >&2; exit 1; }
`
	must(g.t, os.MkdirAll(filepath.Join(g.bare, "hooks"), 0o755))
	must(g.t, os.WriteFile(filepath.Join(g.bare, "hooks", "pre-receive"), []byte(hook+rule+"\n"), 0o755))
}

// plumb runs git in the repository, with an index of the stand-in's own.
func (g *gitHub) plumb(input io.Reader, args ...string) (string, error) {
	command := exec.Command(g.git, append([]string{"--git-dir", g.bare}, args...)...)
	command.Stdin, command.Env = input, []string{"GIT_INDEX_FILE=" + g.bare + "/api-index"}
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

func (g *gitHub) replyWithObject(w http.ResponseWriter, id string, isSigned bool, err error) {
	if err != nil {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"sha": %q, "verification": {"verified": %t}}`, id, isSigned)
}

// decode reads a request, and refuses one with a member that the stand-in would pass over.
func decode[T any](w http.ResponseWriter, r *http.Request) (asked T, ok bool) {
	err := json.UnmarshalRead(r.Body, &asked, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true))
	if err != nil {
		refuse(w, http.StatusUnprocessableEntity, "Invalid request: "+err.Error())
	}
	return asked, err == nil
}

func (g *gitHub) createBlob(w http.ResponseWriter, r *http.Request) {
	asked, ok := decode[struct{ Content, Encoding string }](w, r)
	if !ok {
		return
	}
	if len(asked.Content) > cmp.Or(g.blobLimit, 40<<20) {
		refuse(w, http.StatusUnprocessableEntity, "Sorry, your input was too large to process.")
		return
	}
	var content io.Reader = strings.NewReader(asked.Content)
	if asked.Encoding == "base64" {
		content = base64.NewDecoder(base64.StdEncoding, content)
	}
	id, err := g.plumb(content, "hash-object", "-w", "--stdin")
	g.replyWithObject(w, id, false, err)
}

func (g *gitHub) createTree(w http.ResponseWriter, r *http.Request) {
	asked, ok := decode[struct {
		BaseTree string
		Tree     []struct{ Path, Mode, Type, SHA string }
	}](w, r)
	if !ok {
		return
	}
	var entries strings.Builder
	for _, entry := range asked.Tree {
		fmt.Fprintf(&entries, "%s %s %s\t%s\x00", entry.Mode, entry.Type, entry.SHA, entry.Path)
	}
	_, readErr := g.plumb(nil, "read-tree", asked.BaseTree)
	_, updateErr := g.plumb(strings.NewReader(entries.String()), "update-index", "-z", "--index-info")
	id, err := g.plumb(nil, "write-tree")
	g.replyWithObject(w, id, false, cmp.Or(readErr, updateErr, err))
}

// createCommit signs for a bot alone. It takes no author, with which GitHub would not sign.
func (g *gitHub) createCommit(w http.ResponseWriter, r *http.Request) {
	asked, ok := decode[struct {
		Message, Tree string
		Parents       [1]string
	}](w, r)
	if !ok {
		return
	}
	author, committer, signature := "github-actions[bot]", "GitHub", signatureHeader
	if tokenOf(r) == personalToken {
		author, committer, signature = "A Person", "A Person", ""
	}
	const layout = "tree %s\nparent %s\nauthor %s <a@example.com> 1800000000 +0000\ncommitter %s <c@example.com> 1800000000 +0000\n%s\n%s"
	commit := fmt.Sprintf(layout, asked.Tree, asked.Parents[0], author, committer, signature, asked.Message)
	id, err := g.plumb(strings.NewReader(commit), "hash-object", "-w", "-t", "commit", "--stdin")
	g.replyWithObject(w, id, signature != "", err)
}
