package gitref

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/plaintext"
)

// maxBlob is just over the largest lockfile that can be read.
const maxBlob = 257 << 20

// Tree is the files of one commit, as an fs.FS. It is safe for concurrent use.
type Tree struct {
	entries map[string]*entry
	files   []string

	mu       sync.Mutex
	catFile  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// Open reads the tree of ref in the repository whose top folder is root.
func Open(ctx context.Context, root, ref string) (*Tree, error) {
	commit, err := resolve(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	listing, err := output(ctx, root, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return nil, fmt.Errorf("cannot list the files of %s: %w; fetch it in full with: git fetch --refetch --no-filter origin %s", ref, err, commit)
	}
	t := &Tree{entries: map[string]*entry{".": {name: ".", kind: folder}}, catFile: command(ctx, root, "cat-file", "--batch")}
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		header, name, _ := strings.Cut(line, "\t")
		fields, parent := strings.Fields(header), t.entries[path.Dir(name)]
		if len(fields) != 3 || parent == nil {
			continue
		}
		e := &entry{name: path.Base(name), object: fields[2], kind: kindOf(fields[0])}
		t.entries[name] = e
		parent.children = append(parent.children, e)
		if e.kind != folder {
			t.files = append(t.files, name)
		}
	}
	if t.requests, err = t.catFile.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := t.catFile.StdoutPipe()
	if err != nil {
		return nil, err
	}
	t.replies = bufio.NewReader(replies)
	return t, t.catFile.Start()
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
		cause, fetch = "%q is not in this shallow clone; fetch it with: %s (or check out with fetch-depth: 0)", "git fetch --depth=1 origin "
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

// Close ends the git process that serves the files.
func (t *Tree) Close() error {
	return errors.Join(t.requests.Close(), t.catFile.Wait())
}

func (t *Tree) blob(object string) ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	missing := errors.New("git does not have its content; in a partial clone, fetch it with: git fetch --refetch --no-filter")
	if _, err := fmt.Fprintln(t.requests, object); err != nil {
		return nil, missing
	}
	header, _ := t.replies.ReadString('\n')
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return nil, missing
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return nil, missing
	}
	if size > maxBlob {
		_, err := t.replies.Discard(size + 1)
		return nil, errors.Join(errors.New("the file is too large"), err)
	}
	data := make([]byte, size+1) // A newline follows the content.
	_, err = io.ReadFull(t.replies, data)
	return data[:size], err
}
