package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/journal"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// maxWorkers bounds how many graphs are in memory at once.
const maxWorkers = 8

func workers() int { return min(runtime.GOMAXPROCS(0), maxWorkers) }

// reading is what is kept of one lockfile once its graph is gone.
type reading struct {
	notices
	readable bool
	covers   coverage
	pins     []pinned
	// workspaces names all its roots; chosen, the --workspace values that it has.
	workspaces, chosen []string
}

// survey is what reading all lockfiles tells, besides their graphs.
type survey struct {
	notices
	pins []pinned
}

// view is a graph, and the part of it that Options.Workspaces chooses.
type view struct {
	// chosen is nil if the graph has none of those workspaces.
	whole, chosen *lockfile.Graph
	// answers lists the values of Options.Workspaces that it has.
	answers []string
	// before is what Options.Since had in the graph's place, unless that cannot be read.
	before      []*lockfile.Graph
	beforeError error
	// compared is set if the ref was asked.
	compared bool
}

// each reads the lockfiles side by side, and visits those that can be read and have a
// chosen part. i indexes s.inputs.
func (s *Selection) each(ctx context.Context, changed Overlay, visit func(i int, v view) error) (survey, error) {
	readings := make([]reading, len(s.inputs))
	var group errgroup.Group
	group.SetLimit(workers())
	progress := s.newProgress("Scanning", len(s.inputs))
	defer progress.close()
	for i, in := range s.inputs {
		group.Go(func() error {
			defer progress.set(i, 1, 1)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if v := s.read(in, changed, &readings[i]); v.chosen != nil {
				return visit(i, v)
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return survey{}, err
	}
	s.settleLeftovers(readings)
	var all survey
	all.include(s.notices)
	for _, r := range readings {
		all.include(r.notices)
		all.pins = append(all.pins, r.pins...)
	}
	if len(readings) > 0 && !slices.ContainsFunc(readings, func(r reading) bool { return r.readable }) {
		return all, failure(all.problems)
	}
	s.addUncoveredManifests(readings, &all)
	return all, s.checkWorkspaces(readings, all.notices)
}

func (s *Selection) read(in *input, changed Overlay, r *reading) view {
	var atRef pendingGraph
	if b := in.target.base; b != nil {
		atRef = b.startReading(in)
		defer func() { _, _ = atRef() }() // The ref's tree is closed after the scan.
	}
	g, err := s.parse(in, changed)
	if at, ok := errors.AsType[*lockfile.Error](err); ok {
		r.problem(facts.UnreadableLockfile, s.pathOf(in, at.Path), at.Line, at.Message)
	} else if err != nil {
		r.problem(facts.UnreadableLockfile, in.path, 0, fmt.Sprintf("cannot be read: %v; check the file and its permissions", textfile.Cause(err)))
	}
	if err != nil {
		offerExclude(in.target, in.name, r.problems)
		return view{}
	}
	v := s.view(in, g)
	if b := in.target.base; b != nil {
		v.compared = true
		v.before, v.beforeError = b.predecessors(in, g, atRef)
	}
	r.readable, r.covers, r.chosen = true, coverageOf(g), v.answers
	if len(s.options.Workspaces) > 0 {
		for _, root := range g.Roots {
			r.workspaces = append(r.workspaces, strings.Clone(g.Packages[root].Name))
		}
	}
	r.include(s.gaps(in, v))
	r.accounts = append(r.accounts, s.options.accountFor(in.path, g))
	r.pins = s.pinsOfLockfile(in, v)
	if _, isManaged := project.ManagerOf(g.Format); isManaged && !in.target.isLoose && journal.Pending(os.DirFS(in.root), path.Dir(in.name)) {
		r.warn(facts.InterruptedFix, in.path, 0, journal.Warning)
	}
	return v
}

// gaps tells where a lockfile does not say what would be installed.
func (s *Selection) gaps(in *input, v view) notices {
	var unlocked, outdated, missing []facts.Notice
	notice := func(code facts.NoticeCode, gap lockfile.Gap) facts.Notice {
		return facts.Notice{Code: code, Path: s.pathOf(in, gap.Path), Line: gap.Line, Message: gap.Message}
	}
	opened, gaps := []lockfile.Gap(nil), v.whole.Gaps
	if v.compared {
		opened, gaps = review.Unlocked(v.before, v.whole)
	}
	for _, gap := range opened {
		unlocked = append(unlocked, notice(facts.UnlockedChange, gap))
	}
	staleCode, damageCode := facts.OutdatedLockfile, facts.MissingEntry
	switch v.whole.Format {
	case lockfile.Installed:
		staleCode, damageCode = facts.AlteredPackage, facts.UnreadablePackage
	case lockfile.CycloneDX, lockfile.SPDX:
		damageCode = facts.IncompleteSBOM
	}
	for _, gap := range gaps {
		if gap.Stale {
			outdated = append(outdated, notice(staleCode, gap))
		} else {
			missing = append(missing, notice(damageCode, gap))
		}
	}
	if v.whole.Format == lockfile.Installed {
		return notices{warnings: outdated, problems: missing}
	}
	n := notices{
		warnings: firstFew(outdated, in.path, "declared dependencies"),
		problems: slices.Concat(
			firstFew(unlocked, in.path, "declared dependencies"), firstFew(missing, in.path, "needed packages"),
			review.Mismatches(v.whole, in.path)),
	}
	offerExclude(in.target, in.name, n.warnings)
	offerExclude(in.target, in.name, n.problems)
	return n
}

// firstFew keeps the gaps of one lockfile from flooding the report.
func firstFew(gaps []facts.Notice, path, what string) []facts.Notice {
	const most = 10
	more := len(gaps) - most
	if more <= 1 {
		return gaps
	}
	message := fmt.Sprintf("%s more %s have no entry either", plaintext.Number(more), what)
	return append(gaps[:most], facts.Notice{Code: gaps[0].Code, Path: path, Message: message})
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
