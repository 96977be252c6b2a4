package scan

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing/fstest"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/scan/history"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
	"github.com/fscan-dev/fscan/report"
)

// judgeHistories searches the repository of each target. One that cannot be searched is
// a problem, and does not stop the others.
func (s *Scanner) judgeHistories(ctx context.Context) ([]*verdict, notices, error) {
	searches := make([]historySearch, len(s.targets))
	progress := s.newProgress("Searching history", len(s.targets))
	defer progress.close()
	var group errgroup.Group
	group.SetLimit(workers())
	for i, t := range s.targets {
		searches[i].Scanner, searches[i].target = s, t
		group.Go(func() error {
			defer progress.set(i, 1, 1)
			return searches[i].run(ctx, func(done, total int) { progress.set(i, done, total) })
		})
	}
	if err := group.Wait(); err != nil {
		return nil, notices{}, err
	}
	var verdicts []*verdict
	n := notices{warnings: slices.Clone(s.warnings), problems: slices.Clone(s.problems)}
	taken, anyPartial := map[string]bool{}, false
	for i := range searches {
		// Overlapping paths name a lockfile twice; the first one's policy holds.
		own := slices.DeleteFunc(searches[i].verdicts, func(v *verdict) bool { return taken[v.input.path] })
		for _, v := range own {
			taken[v.input.path] = true
		}
		verdicts = append(verdicts, own...)
		n.include(searches[i].found)
		anyPartial = anyPartial || searches[i].isPartial
	}
	if len(verdicts) == 0 && len(n.problems) > 0 && !anyPartial {
		return nil, n, failure(n.problems)
	}
	slices.SortStableFunc(verdicts, func(a, b *verdict) int { return strings.Compare(a.input.path, b.input.path) })
	return verdicts, n, nil
}

// historySearch is the search of one target's history.
type historySearch struct {
	*Scanner
	target   *target
	verdicts []*verdict
	found    notices
	// isPartial is set if the repository could be searched, but not in full.
	isPartial bool
	// fatal is a fault of the database, which no other repository would escape.
	fatal atomic.Pointer[error]
}

func (h *historySearch) run(ctx context.Context, progress func(done, total int)) error {
	t := h.target
	result, err := history.Search(ctx, t.dir, history.Options{
		From: h.options.HistoryFrom, WorstScope: t.policy.Summary().OmitDev, Progress: progress,
		Skip: func(name string) bool {
			if t.isFile {
				return name != t.found.Lockfiles[0]
			}
			return discover.Skips(t.policy.Exclude(), name)
		},
		Match: h.affected, Judge: h.judgeVersion,
	})
	folder := h.options.relative(t.dir)
	switch {
	case h.fatal.Load() != nil:
		return *h.fatal.Load()
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		h.found.problem("unreadable-history", folder+"/", 0, err.Error())
	case result.Lockfiles == 0 && len(result.Problems) == 0 && !h.options.AllowNoLockfiles:
		h.found.problem("no-lockfile", folder+"/", 0, "no commit has a lockfile here, so its history cannot tell what was installed; "+
			"try --installed, or pass --allow-no-lockfiles")
	}
	h.isPartial = len(result.Problems) > 0
	place := func(notices []report.Notice) []report.Notice {
		for i := range notices {
			notices[i].Path = path.Join(folder, notices[i].Path)
		}
		return notices
	}
	h.found.include(notices{warnings: place(result.Warnings), problems: place(result.Problems)})
	return nil
}

func (h *historySearch) fail(err error) error {
	if err != nil {
		h.fatal.Store(&err)
	}
	return err
}

// affected returns the packages of g that a wanted advisory affects, or may affect.
func (h *historySearch) affected(g *lockfile.Graph) ([]matcher.Result, error) {
	known, _, err := h.advisories.of(g)
	for name, list := range known {
		if known[name] = h.options.wanted(list); len(known[name]) == 0 {
			delete(known, name)
		}
	}
	return matcher.Match(g, known), h.fail(err)
}

// judgeVersion judges one version of a lockfile, and keeps what that version stands for.
func (h *historySearch) judgeVersion(version history.Version) error {
	in := h.newInput(h.target, version.Path)
	held := map[string]history.Held{}
	for _, p := range version.Held {
		held[p.Name+"@"+p.Version] = p
	}
	result, err := h.judge(in, fstest.MapFS{}, view{whole: version.Graph, chosen: version.Graph})
	if err != nil {
		return h.fail(err)
	}
	for _, list := range []*[]report.Finding{&result.findings, &result.ignored, &result.earlyWarnings} {
		var kept []report.Finding
		for _, f := range *list {
			if p, ok := held[f.Package.Name+"@"+f.Package.Version]; ok {
				f.Periods, f.Refs = p.Periods, p.Refs
				kept = append(kept, f)
			}
		}
		*list = kept
	}
	// What to run depends on today's manifests, which a plain scan reads.
	result.upgrades = slices.DeleteFunc(result.upgrades, func(u report.Upgrade) bool { return !held[u.Name+"@"+u.From].AtHead })
	for i, u := range result.upgrades {
		result.upgrades[i] = report.Upgrade{
			Lockfile: u.Lockfile, Name: u.Name, From: u.From, To: u.To, Major: u.Major, Remaining: u.Remaining,
			Note: fmt.Sprintf("A scan of %s without --history gives the command.", u.Lockfile),
		}
	}
	if !version.Latest {
		result.lockfile, result.warnings = nil, nil
	}
	h.verdicts = append(h.verdicts, result)
	return nil
}
