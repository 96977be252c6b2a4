package gitref

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/fscan-dev/fscan/internal/lists"
)

// Diff is how the files of a commit differ from those of an earlier one.
type Diff struct {
	// Known is false if a partial or damaged clone lacks the commit's list of files.
	Known bool
	// Base indexes the commit that was compared with. It is NoBase if Changes lists every file.
	Base    int
	Changes []Change
}

// NoBase is the Base of a commit that has no first parent, or one whose files are unknown.
const NoBase = -1

// Change is the new state of one path.
type Change struct {
	Path string
	// Object is the id of the content; it is empty if the file was deleted.
	Object              string
	IsLink, IsSubmodule bool
	// WasSubmodule is set if the path was one before the change.
	WasSubmodule bool
}

// Diffs compares each commit with its first parent, and keeps the changes that are wanted.
// It calls progress with the number of commits that are done.
func (r *Repository) Diffs(ctx context.Context, commits []Commit, wanted func(Change) bool, progress func(done int)) ([]Diff, error) {
	trees := lists.Map(commits, func(c Commit) string { return c.tree })
	absent, err := r.absent(ctx, trees)
	if err != nil {
		return nil, err
	}
	diffs := make([]Diff, len(commits))
	var requests strings.Builder
	var asked []int
	for i, c := range commits {
		switch {
		case absent[c.tree]:
			continue
		case len(c.Parents) == 0 || absent[commits[c.Parents[0]].tree]:
			diffs[i].Base = NoBase
			requests.WriteString(emptyTree(c.tree) + " " + c.tree + "\n")
		default:
			diffs[i].Base = c.Parents[0]
			requests.WriteString(c.ID + " " + commits[c.Parents[0]].ID + "\n")
		}
		asked = append(asked, i)
	}

	// A pathspec would be slower than choosing here, since a glob makes git match every entry of every tree.
	args := []string{"diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}
	started := 0
	err = stream(ctx, r.dir, requests.String(), args, func(out *bufio.Reader) (err error) {
		for _, i := range asked {
			headerEnd := byte(0)
			if diffs[i].Base == NoBase { // git ends the header of a pair of trees so, in spite of -z
				headerEnd = '\n'
			}
			if _, err := out.ReadString(headerEnd); err != nil {
				return err
			}
			started++
			if diffs[i].Changes, err = readChanges(out, wanted); err != nil {
				return err
			}
			progress(i + 1)
		}
		return nil
	})
	if err != nil {
		// Git stops at a tree that it lacks, perhaps in the middle of a commit.
		started = max(started-1, 0)
	}
	for _, i := range asked[:started] {
		diffs[i].Known = true
	}
	return diffs, ctx.Err()
}

// readChanges reads the records up to the next header. One is ":MODE MODE ID ID STATUS", then a path.
func readChanges(out *bufio.Reader, wanted func(Change) bool) ([]Change, error) {
	var changes []Change
	for {
		if next, err := out.Peek(1); errors.Is(err, io.EOF) || err == nil && next[0] != ':' {
			return changes, nil
		}
		record, _ := out.ReadString(0)
		name, err := out.ReadString(0)
		fields := strings.Fields(record)
		if err != nil || len(fields) != 5 {
			return nil, io.ErrUnexpectedEOF
		}
		mode := fields[1]
		change := Change{Path: strings.TrimSuffix(name, "\x00"), IsLink: kindOf(mode) == link, IsSubmodule: mode == submoduleMode}
		change.WasSubmodule = fields[0] == ":"+submoduleMode
		if mode != deletedMode {
			change.Object = fields[3]
		}
		if wanted(change) {
			changes = append(changes, change)
		}
	}
}

const deletedMode = "000000"

// emptyTree returns the id of the tree with no files, which git always knows, in the hash that another id is in.
func emptyTree(like string) string {
	const sha1 = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	if len(like) == len(sha1) {
		return sha1
	}
	return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
}
