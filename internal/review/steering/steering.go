// Package steering reviews what steers an install from outside the lockfile's entries:
// settings, a manifest's sections for a package manager, hooks, and the choice of manager.
// A change passes only if tables.go knows it to be harmless or modelled.
package steering

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
)

// Change is one project before and after. Names are relative to the top of the repository.
type Change struct {
	Before, After fs.FS
	// IsCommitted reports whether a file or folder of After is part of the change.
	IsCommitted func(name string) bool
	// Dir is the project's folder, and Graph its lockfile, if it has one.
	Dir   string
	Graph *lockfile.Graph
	// Former is what Before had in the lockfile's place.
	Former []*lockfile.Graph
}

type review struct {
	Change
	// graph is Graph, or else empty.
	graph *lockfile.Graph
	// formerDir is where the project was, which is Dir unless it has moved.
	formerDir string
	followed  map[string]bool
	problems  []facts.Notice
}

// Review returns a problem for each part of a change that steers the install in a way that fscan cannot verify.
func Review(c Change) []facts.Notice {
	r := &review{Change: c, graph: cmp.Or(c.Graph, &lockfile.Graph{}), formerDir: c.Dir, followed: map[string]bool{}}
	folders := r.folders()
	if len(c.Former) == 1 && !folders[path.Dir(c.Former[0].Path)] {
		r.formerDir = path.Dir(c.Former[0].Path)
	}
	r.compareLockfiles()
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		r.compareFolder(dir)
	}
	const most = 20
	problems, more := lists.FirstFew(r.problems, most)
	if more > 0 {
		r.note(r.problems[len(problems)].Path, 0, fmt.Sprintf("steers the install in %d more places", more))
		problems = append(problems, r.problems[len(r.problems)-1])
	}
	return problems
}

// Unverified is the problem for a fault at one place, with its remedy.
func Unverified(file string, line int, fault string) facts.Notice {
	message := fault + "; have a maintainer look at it, then pass --allow-unverified"
	return facts.Notice{Code: facts.UnverifiedChange, Path: file, Line: line, Message: message}
}

func (r *review) note(name string, line int, what string) {
	r.problems = append(r.problems, Unverified(name, line, "the change "+what))
}

// folders lists where a manager may look for settings: in the project, in its local packages, and above them.
func (r *review) folders() map[string]bool {
	folders := map[string]bool{}
	add := func(dir string) {
		for ; fs.ValidPath(dir) && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	add(r.Dir)
	for i := range r.graph.Packages {
		if dir := r.graph.Packages[i].Dir; dir != "" {
			add(path.Join(r.Dir, dir))
		}
	}
	return folders
}

// formerName returns the name that a file had before its project moved.
func (r *review) formerName(name string) string {
	if rest, ok := paths.Within(r.Dir, name); ok && r.formerDir != r.Dir {
		return path.Join(r.formerDir, rest)
	}
	return name
}

// namesIn lists a folder on both sides. The second list may hold what is not committed.
func (r *review) namesIn(dir string) (before, after []string) {
	list := func(fsys fs.FS, dir string) []string {
		entries, _ := fs.ReadDir(fsys, dir) // One side may lack the folder.
		return lists.Map(entries, fs.DirEntry.Name)
	}
	return list(r.Before, r.formerName(dir)), list(r.After, dir)
}

func (r *review) compareFolder(dir string) {
	before, after := r.namesIn(dir)
	hasLockfile := len(lockfilesAmong(after)) > 0 || dir == r.Dir
	_, isInProject := paths.Within(r.Dir, dir)
	had, has := lists.Set(before), lists.Set(after)
	for _, base := range lists.Distinct(slices.Concat(before, after)) {
		name := path.Join(dir, base)
		// On some systems a manager opens a file whatever the case of its name.
		kind := strings.ToLower(base)
		t, isSettings := settingsTables[kind]
		switch {
		case kind == project.NPMSettings && r.graph.Format == lockfile.Berry:
			// Berry never reads it.
		case isSettings:
			r.compareSettings(name, t, hasLockfile)
		case kind == project.FileName || kind == project.YAMLFileName:
			isSection := func(key string) bool { return slices.Contains(manifestSections, key) }
			// A manifest above can claim the project as its workspace.
			r.compareKeys(name, manifestTable, hasLockfile || isInProject, isSection)
		case slices.Contains(hooks, kind):
			r.compareHook(name)
		case project.IsBranchLockfile(kind) && has[base]:
			r.compareHook(name)
		case r.graph.Format == lockfile.Bun && slices.Contains(bunEnvironment, kind):
			r.compareLines(name, bunVariable().MatchString)
		case r.graph.Format == lockfile.Deno && (kind == "deno.json" || kind == "deno.jsonc"):
			r.compareKeys(name, denoTable, hasLockfile, everyKey)
		case kind == "node_modules" && !had[base] && r.IsCommitted(name):
			r.note(name, 0, "commits installed packages, which an install may keep")
		}
	}
}

func (r *review) compareSettings(name string, t table, hasLockfile bool) {
	count := len(r.problems)
	// Berry also applies the extensions of every folder above, which are compared with no lockfile but their own.
	isInherited := r.graph.Format == lockfile.Berry && path.Base(name) == project.BerrySettings && path.Dir(name) != r.Dir
	r.compareKeys(name, t, hasLockfile && !isInherited, everyKey)
	if len(r.problems) > count {
		return
	}
	switch before, after := r.sides(name); {
	case path.Base(name) == project.YarnSettings:
		r.compareLines(name, func(line string) bool { return !plainYarnLine().MatchString(line) })
	case path.Base(name) == project.PNPMSettings && !hasLockfile && isAbsent(before) != isAbsent(after):
		r.note(name, 1, "moves the top of pnpm's workspace, where it looks for the lockfile")
	}
}
