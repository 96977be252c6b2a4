package steering

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// lockfilesAmong leaves out pnpm's branch lockfiles, and Bun's binary one, which its text replaces.
func lockfilesAmong(names []string) []string {
	known := project.LockfileNames()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(known, name) })
}

// compareLockfiles notes a move to another manager or format. Whoever still runs the
// former manager finds no lockfile that it can use, and resolves everything afresh.
func (r *review) compareLockfiles() {
	before, after := r.namesIn(r.Dir)
	before, after = lockfilesAmong(before), lockfilesAmong(after)
	name := path.Join(r.Dir, path.Base(r.graph.Path))
	for _, old := range r.Former {
		// Workspaces that gave up their lockfiles are installed from the top.
		if path.Dir(old.Path) != r.formerName(r.Dir) {
			continue
		}
		switch {
		case old.Format != r.graph.Format:
			r.note(name, 1, fmt.Sprintf("moves the project from %s to %s",
				project.WriterOf(old.Format, old.Path).Name, project.WriterOf(r.graph.Format, name).Name))
			return
		case r.mayBeDiscarded(old):
			r.note(name, 1, fmt.Sprintf("takes the lockfile from format %.20s to %.20s, which a package manager may discard",
				old.Version, r.graph.Version))
		}
	}
	for _, gone := range before {
		if len(after) > 0 && !slices.Contains(after, gone) {
			r.note(name, 1, "removes "+gone+", so a package manager that reads it would resolve everything afresh")
		}
	}
}

func (r *review) mayBeDiscarded(old *lockfile.Graph) bool {
	number := func(g *lockfile.Graph) float64 {
		version, _ := strconv.ParseFloat(g.Version, 64) // A file that states none has the lowest.
		return version
	}
	order := cmp.Compare(number(r.graph), number(old))
	if order > 0 && r.graph.Format == lockfile.PNPM {
		// pnpm also discards a format that is newer than itself.
		const usualFormat = 9
		pinned := project.Place{File: project.FileName, Keys: []string{"packageManager"}}.Read(r.After, r.Dir)
		return pinned.Exists() || number(r.graph) != usualFormat
	}
	return order < 0
}
