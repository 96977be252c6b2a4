package gitref

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/lists"
)

// Repository reads the history of a clone or a bare mirror. It never fetches.
type Repository struct {
	// Prefix is the opened folder's path from the repository's top, with a final slash. It is "" for the top.
	Prefix string

	// NarrowRemotes names the remotes of which only some branches are fetched, as after git clone --single-branch.
	NarrowRemotes []string

	dir       string
	isPartial bool
	// shallow holds the commits whose parents a shallow clone left out.
	shallow map[string]bool
}

// Ref is a name for a commit, of any kind: a branch, a tag, a pull request, the stash or HEAD.
type Ref struct {
	// Name is short for a branch or a tag, as in main, v1.0.0 or origin/main. Any other is in full.
	Name string
	// Commit is the id that the ref leads to, which for a tag may be that of a file.
	Commit string
	// IsBranch is set on HEAD and on the branches, local or remote, since work goes on from those.
	IsBranch bool
	// IsAlias is set on a remote's HEAD, which only repeats one of its branches.
	IsAlias bool
}

// Head is the name of the ref that is checked out.
const Head = "HEAD"

// Commit is one commit of a history.
type Commit struct {
	ID string
	// Time is the committer's, in UTC.
	Time time.Time
	// Parents indexes the same list of commits.
	Parents []int
	// Shallow is set if the commit has parents that the clone lacks.
	Shallow bool

	tree string
}

// OpenRepository opens the repository that dir is, or is in.
func OpenRepository(ctx context.Context, dir string) (*Repository, error) {
	out, err := output(ctx, dir, "rev-parse", "--git-path", "shallow", "--show-prefix")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not on PATH; install it, or scan without --history")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, errors.New("this is not a git repository, or git cannot read it as one; name a clone, or scan without --history")
	case err != nil:
		return nil, err
	}
	shallowFile, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if !filepath.IsAbs(shallowFile) {
		// Not filepath.Join, which would take a ".." to undo a link in dir.
		shallowFile = dir + string(filepath.Separator) + shallowFile
	}
	boundary, err := os.ReadFile(shallowFile)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	r := &Repository{Prefix: prefix, dir: dir, shallow: map[string]bool{}}
	for id := range strings.FieldsSeq(string(boundary)) {
		r.shallow[id] = true
	}
	r.readRemotes(ctx)
	return r, nil
}

// readRemotes learns from git's settings what a fetch leaves out.
func (r *Repository) readRemotes(ctx context.Context) {
	// Git fails if no setting matches.
	settings, _ := output(ctx, r.dir, "config", "--get-regexp", `^(remote\..*\.(promisor|fetch)|extensions\.partialclone)$`)
	hasAllBranches, hasException := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(settings) {
		key, refspec, _ := strings.Cut(line, " ")
		remote, isFetch := strings.CutSuffix(strings.TrimPrefix(key, "remote."), ".fetch")
		if !isFetch {
			r.isPartial = true
			continue
		}
		source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		hasAllBranches[remote] = hasAllBranches[remote] || source == "refs/heads/*" || source == "refs/*"
		hasException[remote] = hasException[remote] || strings.HasPrefix(source, "^refs/heads/")
	}
	for _, remote := range slices.Sorted(maps.Keys(hasAllBranches)) {
		if !hasAllBranches[remote] || hasException[remote] {
			r.NarrowRemotes = append(r.NarrowRemotes, remote)
		}
	}
}

// Refs lists HEAD and every ref. A repository with no commit has none.
func (r *Repository) Refs(ctx context.Context) ([]Ref, error) {
	out, err := output(ctx, r.dir, "show-ref", "--head", "--dereference")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var refs []Ref
	taken := map[string]bool{}
	for line := range strings.Lines(out) {
		id, full, _ := strings.Cut(strings.TrimSpace(line), " ")
		kind, name, _ := strings.Cut(strings.TrimPrefix(full, "refs/"), "/")
		switch {
		case full == Head:
			refs, taken[Head] = append(refs, Ref{Name: Head, Commit: id, IsBranch: true}), true
		case strings.HasSuffix(full, "^{}"): // what the tag on the line before points at
			refs[len(refs)-1].Commit = id
		case kind == "heads", kind == "remotes", kind == "tags":
			isAlias := kind == "remotes" && strings.HasSuffix(name, "/"+Head)
			if taken[name] {
				name = kind + "/" + name
			}
			refs, taken[name] = append(refs, Ref{Name: name, Commit: id, IsBranch: kind != "tags", IsAlias: isAlias}), true
		default:
			refs = append(refs, Ref{Name: full, Commit: id})
		}
	}
	unlisted, err := r.unlistedRefs(ctx, refs)
	return append(refs, unlisted...), err
}

// unlistedRefs finds those that show-ref leaves out: the older stashes, and the detached HEADs of other work trees.
func (r *Repository) unlistedRefs(ctx context.Context, listed []Ref) (refs []Ref, err error) {
	const stash = "refs/stash"
	if slices.ContainsFunc(listed, func(ref Ref) bool { return ref.Name == stash }) {
		stashes, err := output(ctx, r.dir, "rev-list", "--walk-reflogs", "--skip=1", stash)
		if err != nil {
			return nil, err
		}
		for i, id := range strings.Fields(stashes) {
			refs = append(refs, Ref{Name: fmt.Sprintf("%s@{%d}", stash, i+1), Commit: id})
		}
	}
	workTrees, err := output(ctx, r.dir, "worktree", "list", "--porcelain")
	for block := range strings.SplitSeq(workTrees, "\n\n") {
		var folder, id string
		for line := range strings.SplitSeq(block, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "worktree":
				folder = filepath.Base(value)
			case Head:
				id = value
			case "detached":
				if !slices.Contains(listed, Ref{Name: Head, Commit: id, IsBranch: true}) {
					refs = append(refs, Ref{Name: "worktrees/" + folder + "/" + Head, Commit: id, IsBranch: true})
				}
			}
		}
	}
	return refs, err
}

// Commits lists what the refs reach, each commit after its parents.
func (r *Repository) Commits(ctx context.Context, refs []Ref) ([]Commit, error) {
	var tips strings.Builder
	for _, ref := range refs {
		tips.WriteString(ref.Commit + "\n")
	}
	var commits []Commit
	index := map[string]int{}
	args := []string{"rev-list", "--topo-order", "--reverse", "--format=%H %T %ct %P", "--stdin"}
	err := stream(ctx, r.dir, tips.String(), args, func(out *bufio.Reader) error {
		return eachLine(out, func(line string) {
			fields := strings.Fields(line)
			if len(fields) < 3 { // "commit ID" heads each commit
				return
			}
			seconds, _ := strconv.ParseInt(fields[2], 10, 64)
			c := Commit{ID: fields[0], tree: fields[1], Time: commitTime(seconds), Shallow: r.shallow[fields[0]]}
			for _, id := range fields[3:] {
				if parent, ok := index[id]; ok {
					c.Parents = append(c.Parents, parent)
				}
			}
			index[c.ID] = len(commits)
			commits = append(commits, c)
		})
	})
	return commits, err
}

// commitTime keeps a date within what RFC 3339 can write, which git does not.
func commitTime(seconds int64) time.Time {
	const endOfYear9999 = 253402300799
	return time.Unix(min(max(seconds, 0), endOfYear9999), 0).UTC()
}

// absent returns those of the objects that a partial clone lacks. Asking git for one would end the process.
func (r *Repository) absent(ctx context.Context, objects []string) (map[string]bool, error) {
	if !r.isPartial {
		return nil, nil
	}
	absent := lists.Set(objects)
	args := []string{"cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"}
	return absent, stream(ctx, r.dir, "", args, func(out *bufio.Reader) error {
		return eachLine(out, func(id string) { delete(absent, id) })
	})
}

// Blobs calls visit with the index and content of each blob, or with why that cannot be had.
// The content is valid only during the call.
func (r *Repository) Blobs(ctx context.Context, ids []string, visit func(i int, content []byte, unreadable error) error) error {
	absent, err := r.absent(ctx, ids)
	if err != nil {
		return err
	}
	var requests strings.Builder
	for _, id := range ids {
		if !absent[id] {
			requests.WriteString(id + "\n")
		}
	}
	return stream(ctx, r.dir, requests.String(), []string{"cat-file", "--batch", "--buffer"}, func(out *bufio.Reader) error {
		// A pipe holds less than one blob, so git would wait for visit unless a goroutine read ahead.
		type blob struct {
			content    []byte
			unreadable error
		}
		const ahead = 2
		blobs, stop := make(chan blob, ahead), make(chan struct{})
		defer close(stop)
		go func() {
			var buffers [ahead + 2][]byte // One more is being filled, and one visited.
			for i, id := range ids {
				b, buffer := blob{unreadable: errNoContent}, &buffers[i%len(buffers)]
				if !absent[id] {
					b.content, b.unreadable = readBlob(out, *buffer)
					*buffer = b.content
				}
				select {
				case blobs <- b:
				case <-stop:
					return
				}
			}
		}()
		for i := range ids {
			b := <-blobs
			if err := visit(i, b.content, b.unreadable); err != nil {
				return err
			}
		}
		return nil
	})
}

// Tree returns the files of a commit, from the repository's top.
func (r *Repository) Tree(ctx context.Context, commit string) (*Tree, error) {
	t := newTree()
	if err := t.list(ctx, r.dir, ".", commit); err != nil {
		return nil, fmt.Errorf("cannot list the files of %s: %w", commit, err)
	}
	return t, nil
}

func eachLine(out *bufio.Reader, visit func(line string)) error {
	for {
		line, err := out.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(strings.TrimSuffix(line, "\n"))
	}
}
