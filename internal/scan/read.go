package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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

// view is a graph, and the part of it that Options.Workspaces chooses.
type view struct {
	// chosen is nil if the graph has none of those workspaces.
	whole, chosen *lockfile.Graph
	// answers lists the values of Options.Workspaces that it has.
	answers []string
}

// each reads the lockfiles side by side, and visits those that can be read and have a
// chosen part. i indexes s.inputs.
func (s *Selection) each(ctx context.Context, changed Overlay, visit func(i int, v view) error) (notices, error) {
	readings := make([]reading, len(s.inputs))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, in := range s.inputs {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			whole := s.read(in, changed.folder(in.target.dir), &readings[i])
			if whole == nil {
				return nil
			}
			v := s.view(in, whole)
			if readings[i].chosen = v.answers; v.chosen == nil {
				return nil
			}
			return visit(i, v)
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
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

func (s *Selection) read(in *input, files fs.FS, r *reading) *lockfile.Graph {
	g, err := lockfile.Read(files, in.name)
	if at, ok := errors.AsType[*lockfile.Error](err); ok {
		r.problem("unreadable-lockfile", s.pathIn(in.target, at.Path), at.Line, at.Message)
		return nil
	} else if err != nil {
		r.problem("unreadable-lockfile", in.path, 0, fmt.Sprintf("cannot be read: %v; check the file and its permissions", textfile.Cause(err)))
		return nil
	}
	r.readable = true
	r.covers = coverageOf(g)
	if len(s.options.Workspaces) > 0 {
		for _, root := range g.Roots {
			r.workspaces = append(r.workspaces, strings.Clone(g.Packages[root].Name))
		}
	}
	r.include(s.gaps(in, g))
	return g
}

// gaps tells of a lockfile's missing entries, without letting them flood the report.
func (s *Selection) gaps(in *input, g *lockfile.Graph) notices {
	const maxGaps = 10
	var n notices
	for _, gap := range g.Gaps {
		if gap.Stale {
			n.warn("outdated-lockfile", s.pathIn(in.target, gap.Path), gap.Line, gap.Message)
		} else {
			n.problem("missing-entry", s.pathIn(in.target, gap.Path), gap.Line, gap.Message)
		}
	}
	if more := len(n.warnings) - maxGaps; more > 1 {
		n.warnings = n.warnings[:maxGaps]
		n.warn("outdated-lockfile", in.path, 0, fmt.Sprintf("%s more declared dependencies have no entry either", plaintext.Number(more)))
	}
	if more := len(n.problems) - maxGaps; more > 1 {
		n.problems = n.problems[:maxGaps]
		n.problem("missing-entry", in.path, 0, fmt.Sprintf("%s more needed packages have no entry either", plaintext.Number(more)))
	}
	return n
}

// view applies Options.Workspaces, each a name, or a folder relative to the lockfile or
// to the working directory.
func (s *Selection) view(in *input, g *lockfile.Graph) view {
	if len(s.options.Workspaces) == 0 {
		return view{whole: g, chosen: g}
	}
	v := view{whole: g}
	var roots []int
	for _, root := range g.Roots {
		p := &g.Packages[root]
		dir := filepath.Join(filepath.Dir(in.file()), p.Dir)
		for _, name := range s.options.Workspaces {
			if p.Name == name || p.Dir == path.Clean(filepath.ToSlash(name)) || dir == s.options.absolute(name) {
				roots, v.answers = append(roots, root), append(v.answers, name)
			}
		}
	}
	if roots != nil {
		v.chosen = g.Only(slices.Compact(roots))
	}
	return v
}

func (s *Selection) checkWorkspaces(readings []reading, n notices) error {
	const maxNames = 30
	for _, name := range s.options.Workspaces {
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
		unknown := fmt.Errorf("no workspace is named %q; use a folder or one of: %s", name, strings.Join(names, ", "))
		return errors.Join(failure(n.problems), unknown)
	}
	return nil
}
