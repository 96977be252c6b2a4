package scan

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// maxWorkers bounds how many graphs are in memory at once.
const maxWorkers = 8

// reading is what is kept of one lockfile once its graph is gone.
type reading struct {
	notices
	readable bool
	covers   coverage
	// workspaces names all its roots; chosen, the --workspace values that it has.
	workspaces, chosen []string
}

// each reads the lockfiles side by side, and calls visit with the index of each one
// that could be read, its whole graph and the part that --workspace chooses.
func (s *Selection) each(visit func(i int, whole, chosen *lockfile.Graph) error) (notices, error) {
	readings := make([]reading, len(s.jobs))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, j := range s.jobs {
		group.Go(func() error {
			whole := s.read(j, &readings[i])
			if whole == nil {
				return nil
			}
			var chosen *lockfile.Graph
			if chosen, readings[i].chosen = s.narrow(j, whole); chosen == nil {
				return nil
			}
			return visit(i, whole, chosen)
		})
	}
	if err := group.Wait(); err != nil {
		return notices{}, err
	}
	var all notices
	all.include(s.notices)
	for _, r := range readings {
		all.include(r.notices)
	}
	if len(readings) > 0 && !slices.ContainsFunc(readings, func(r reading) bool { return r.readable }) {
		return all, failure(all.problems)
	}
	all.include(s.uncoveredManifests(readings))
	return all, s.checkWorkspaces(readings, all)
}

func (s *Selection) read(j *job, r *reading) *lockfile.Graph {
	g, err := j.replacement, error(nil)
	if g == nil {
		g, err = lockfile.Read(os.DirFS(j.target.dir), j.name)
	}
	if at, ok := errors.AsType[*lockfile.Error](err); ok {
		r.problem("unreadable-lockfile", s.pathIn(j.target, at.Path), at.Line, at.Message)
		return nil
	} else if err != nil {
		r.problem("unreadable-lockfile", j.path, 0, fmt.Sprintf("cannot be read: %v; check the file and its permissions", textfile.Cause(err)))
		return nil
	}
	r.readable = true
	r.covers = coverageOf(g)
	if len(s.scope.Workspaces) > 0 {
		for _, root := range g.Roots {
			r.workspaces = append(r.workspaces, strings.Clone(g.Packages[root].Name))
		}
	}
	r.include(s.gaps(j, g))
	return g
}

// gaps tells of a lockfile's missing entries, without letting them flood the report.
func (s *Selection) gaps(j *job, g *lockfile.Graph) notices {
	const maxGaps = 10
	var n notices
	for _, gap := range g.Gaps {
		if gap.Stale {
			n.warn("outdated-lockfile", s.pathIn(j.target, gap.Path), gap.Line, gap.Message)
		} else {
			n.problem("missing-entry", s.pathIn(j.target, gap.Path), gap.Line, gap.Message)
		}
	}
	if more := len(n.warnings) - maxGaps; more > 1 {
		n.warnings = n.warnings[:maxGaps]
		n.warn("outdated-lockfile", j.path, 0, fmt.Sprintf("%s more declared dependencies have no entry either", plaintext.Number(more)))
	}
	if more := len(n.problems) - maxGaps; more > 1 {
		n.problems = n.problems[:maxGaps]
		n.problem("missing-entry", j.path, 0, fmt.Sprintf("%s more needed packages have no entry either", plaintext.Number(more)))
	}
	return n
}

// narrow returns the part of g that --workspace chooses, or nil if it has none of
// those workspaces, and the flag's values that it has. A folder is relative to the
// lockfile or to the working directory.
func (s *Selection) narrow(j *job, g *lockfile.Graph) (*lockfile.Graph, []string) {
	if len(s.scope.Workspaces) == 0 {
		return g, nil
	}
	var roots []int
	var chosen []string
	for _, root := range g.Roots {
		for _, name := range s.scope.Workspaces {
			if p := &g.Packages[root]; p.Name == name || p.Dir == path.Clean(filepath.ToSlash(name)) || filepath.Join(j.file(), "..", p.Dir) == s.absolute(name) {
				roots, chosen = append(roots, root), append(chosen, name)
			}
		}
	}
	if roots == nil {
		return nil, nil
	}
	return g.Only(slices.Compact(roots)), chosen
}

func (s *Selection) checkWorkspaces(readings []reading, n notices) error {
	const maxNames = 30
	for _, name := range s.scope.Workspaces {
		if slices.ContainsFunc(readings, func(r reading) bool { return slices.Contains(r.chosen, name) }) {
			continue
		}
		var names []string
		for _, r := range readings {
			names = append(names, r.workspaces...)
		}
		if len(names) == 0 {
			return fmt.Errorf("no workspace is named %q, since there is no lockfile; check the path, or drop --workspace", name)
		}
		slices.Sort(names)
		if names = slices.Compact(names); len(names) > maxNames {
			names = append(names[:maxNames], "and others, which fscan list shows")
		}
		return errors.Join(failure(n.problems), fmt.Errorf("no workspace is named %q; use a folder or one of: %s", name, strings.Join(names, ", ")))
	}
	return nil
}
