package gitref

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Tree is the files of one commit, as an fs.FS. A submodule that is checked out
// has the files of the commit that was pinned. It is safe for concurrent use.
type Tree struct {
	entries      map[string]*entry
	files        []string
	repositories []*objects
	// unlisted says, by folder, why a submodule's files are absent.
	unlisted map[string]error
}

// Open reads the tree of ref in the repository whose top folder is root.
func Open(ctx context.Context, root, ref string) (*Tree, error) {
	commit, err := resolve(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	t := newTree()
	if err := t.list(ctx, root, ".", commit); err != nil {
		return nil, fmt.Errorf("cannot list the files of %s: %w; fetch it in full with: git fetch --refetch --no-filter origin %s", ref,
			err, commit)
	}
	return t, nil
}

func newTree() *Tree {
	return &Tree{entries: map[string]*entry{".": {name: ".", kind: folder}}, unlisted: map[string]error{}}
}

// list adds the files of a commit of the repository at dir, a folder below root.
func (t *Tree) list(ctx context.Context, root, dir, commit string) error {
	top := filepath.Join(root, dir)
	listing, err := output(ctx, top, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	repository := &objects{catFile: command(ctx, top, "cat-file", "--batch")}
	t.repositories = append(t.repositories, repository)
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		header, name, _ := strings.Cut(line, "\t")
		name = path.Join(dir, name)
		fields, parent := strings.Fields(header), t.entries[path.Dir(name)]
		if len(fields) != 3 || parent == nil {
			continue
		}
		e := &entry{name: path.Base(name), repository: repository, object: fields[2], kind: kindOf(fields[0])}
		t.entries[name] = e
		parent.children = append(parent.children, e)
		if e.kind != folder {
			t.files = append(t.files, name)
		}
		if fields[0] != submoduleMode {
			continue
		}
		if _, err := os.Lstat(filepath.Join(root, name, ".git")); err != nil {
			continue
		}
		if err := t.list(ctx, root, name, e.object); err != nil {
			t.unlisted[name] = fmt.Errorf("%w; fetch the submodule's commit with: git -C %s fetch origin %s", err,
				plaintext.ShellWord(name), e.object)
		}
	}
	return nil
}

func resolve(ctx context.Context, root, ref string) (string, error) {
	if strings.HasPrefix(ref, "-") {
		return "", fmt.Errorf("%q is not a git ref; give a branch, tag or commit", ref)
	}
	shallow, err := output(ctx, root, "rev-parse", "--is-shallow-repository")
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("git is not on PATH; install it, or scan without --since")
	} else if err != nil {
		return "", err
	}
	if commit, err := output(ctx, root, "rev-parse", "--verify", "--quiet", ref+"^{commit}"); err == nil {
		return strings.TrimSpace(commit), nil
	}
	isShallow := strings.TrimSpace(shallow) == "true"
	cause, fetch := "git does not know %q; check its spelling, or fetch it with: %s", "git fetch origin "
	if isShallow {
		cause, fetch = "%q is not in this shallow clone; fetch it with: %s (or check out with fetch-depth: 0)",
			"git fetch --depth=1 origin "
	}
	switch branch, isRemote := strings.CutPrefix(ref, "origin/"); {
	case strings.ContainsAny(ref, "~^") && isShallow:
		fetch = "git fetch --unshallow"
	case strings.ContainsAny(ref, "~^"):
		fetch = "git fetch origin"
	case isRemote:
		fetch += plaintext.ShellWord(branch + ":refs/remotes/" + ref)
	case strings.Trim(ref, "0123456789abcdef") == "":
		fetch += ref
	default:
		fetch += plaintext.ShellWord(ref + ":" + ref)
	}
	return "", fmt.Errorf(cause, ref, fetch)
}

// Files lists the path of every file.
func (t *Tree) Files() []string { return t.files }

// Unlisted returns an error if name is in a submodule whose commit git does not have.
func (t *Tree) Unlisted(name string) error {
	for dir, err := range t.unlisted {
		if strings.HasPrefix(name, dir+"/") {
			return err
		}
	}
	return nil
}

// Close ends the git processes that serve the files.
func (t *Tree) Close() error {
	var errs []error
	for _, repository := range t.repositories {
		errs = append(errs, repository.close())
	}
	return errors.Join(errs...)
}
