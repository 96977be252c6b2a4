package fix

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// foresee returns a bond between installed packages as it will be after the moves. It is met if it is no more.
func (f *family) foresee(ctx context.Context, b bond) (next bond, isMet bool, err error) {
	next = b
	next.dependent, next.host = f.future(b.dependent), f.future(b.host)
	switch {
	case next.dependent == b.dependent:
	case b.isPlugin():
		demanding, err := f.contents.withDemands(ctx, []bond{next})
		if len(demanding) == 0 {
			return next, true, err
		}
		next = demanding[0]
	default:
		r, err := f.registry.Release(ctx, next.dependent)
		if r == nil {
			return next, true, err
		}
		var isPeer bool
		if next.wants, isPeer, _ = r.Request(b.alias); !isPeer {
			return next, true, nil
		}
	}
	return next, next.isMet(), nil
}

// mend raises whichever end of a bond would be too old for the other.
func (f *family) mend(ctx context.Context, b bond) error {
	next, isMet, err := f.foresee(ctx, b)
	if err != nil || isMet {
		return err
	}
	why := f.wouldBreak(b, next)
	if b.host.Version != "" {
		isRaised, err := f.raiseOlderEnd(ctx, b, next)
		switch {
		case isRaised:
			return nil
		case err == nil:
			why.Reason += fmt.Sprintf(" No later version of %s fits.", b.dependent.Name)
		case refusal.Is(err, refusal.NeedsOverride):
			why.Reason += " " + refusal.Of(err).Reason
		case refusal.Is(err, refusal.WouldBreak):
			why = because(why.Reason, err)
		default:
			return because(why.Reason, err)
		}
	}
	if !f.mayBreak {
		return why
	}
	return f.forcePeer(b, next, why)
}

// wouldBreak is the refusal for a bond b that the moves turn into next.
func (s *solver) wouldBreak(b, next bond) *refusal.Refusal {
	has, remedy := "would have "+next.host.String(), "Replace or remove "+b.dependent.Name
	if b.host.Version == "" {
		has, remedy = "does not provide it", "Add "+b.alias+" to the project"
	}
	flags := "--allow-breaking"
	if s.takesOverride(b) && !s.allowOverrides {
		flags += " --overrides"
	}
	why := refusal.New(refusal.WouldBreak, remedy+", or pass "+flags+".",
		"%s %s, and the project %s.", next.dependent, next.asks(), has)
	place := fit.Break{Path: s.lockfile, Line: s.lineOf(b.dependent), Reason: "has " + next.dependent.String() + ", which " + next.asks()}
	if b.isPlugin() {
		file := path.Join(path.Dir(s.lockfile), modulesFolder, b.dependent.Name, next.demand.Path)
		place = fit.Break{Path: file, Line: next.demand.Line, Reason: next.asks()}
	}
	why.Breaks = []fit.Break{place}
	return why
}

func (s *state) lineOf(id manager.PackageID) int { return s.graph.Packages[s.copies[id][0]].Line }

// takesOverride reports whether the manager would refuse to install a bond that is not met.
func (s *solver) takesOverride(b bond) bool {
	ignoresPeers := project.ReadFile(s.files.FS(), project.NPMSettings).Document.Get("legacy-peer-deps").Text() == "true"
	return !b.isPlugin() && s.graph.Format == lockfile.NPM && !ignoresPeers
}

// forcePeer lets npm install a peer that is not met, which takes an override.
func (f *family) forcePeer(b, next bond, why *refusal.Refusal) error {
	if !f.takesOverride(b) {
		return nil
	}
	if !f.allowOverrides {
		return refusal.New(refusal.NeedsOverride, "Pass --overrides too.", "%s npm installs that only with an override.", why.Reason)
	}
	f.moves = append(f.moves, manager.Move{
		From: b.host, To: next.host.Version, Alias: b.alias, Spec: next.wants, NewSpec: next.wants,
		Parent: next.dependent, Peer: true, Forced: true,
	})
	return nil
}

// raiseOlderEnd raises the host if the dependent takes a later one, and else the dependent.
func (f *family) raiseOlderEnd(ctx context.Context, b, next bond) (isRaised bool, err error) {
	hosts, versions, err := f.choices(ctx, next)
	if err != nil {
		return false, err
	}
	if highestAdmitted(next.wants, hosts) != "" {
		return f.raiseMember(ctx, b.host, slices.DeleteFunc(hosts, func(version string) bool { return excludes(next.wants, version) }), nil)
	}
	// A dependent that wants a little more than the host's target takes the host there in its turn.
	hosts = sameLine(hosts, next.host.Version)
	fits := func(r *manager.Release) bool {
		wants, isPeer, _ := r.Request(b.alias)
		return !isPeer || !excludes(wants, next.host.Version) || highestAdmitted(wants, hosts) != ""
	}
	if b.isPlugin() {
		if versions, err = f.fittingPlugins(ctx, b.dependent, versions, hosts); err != nil {
			return false, err
		}
	}
	if isRaised, err = f.raiseMember(ctx, b.dependent, versions, fits); isRaised || err != nil || f.isDeclared(b.dependent) {
		return isRaised, err
	}
	// Its parents may have versions that do without it.
	moves, err := f.moveAll(ctx, b.dependent, "", nil, newTrail(need{}))
	f.join(moves)
	return err == nil && len(moves) > 0, err
}

// choices lists the versions that a bond's host may have, its present one first, and the later ones of its dependent.
func (s *solver) choices(ctx context.Context, b bond) (hosts, dependents []string, err error) {
	if hosts, err = s.versionsAbove(ctx, b.host); err != nil {
		return nil, nil, err
	}
	dependents, err = s.versionsAbove(ctx, b.dependent)
	return slices.Insert(hosts, 0, b.host.Version), dependents, err
}

// fetchGuesses fetches in one run of the manager the plugins that mending some bonds will probably take.
func (f *family) fetchGuesses(ctx context.Context, bonds []bond) error {
	guesses := make([]manager.PackageID, len(bonds))
	var group sync.WaitGroup
	for i, b := range bonds {
		if b.host = f.future(b.host); !b.isPlugin() || b.isMet() {
			continue
		}
		// What fails here fails again, and is reported, when the bond is mended.
		group.Go(func() {
			if hosts, versions, err := f.choices(ctx, b); err == nil {
				guesses[i].Name = b.dependent.Name
				guesses[i].Version, _ = f.guessPlugin(ctx, b.dependent, versions, sameLine(hosts, b.host.Version))
			}
		})
	}
	group.Wait()
	_, err := f.contents.demandsOf(ctx, slices.DeleteFunc(guesses, func(id manager.PackageID) bool { return id.Version == "" })...)
	return err
}

// raiseMember moves a package to the best of versions that fits. With no such version it may say why it passed one over.
func (f *family) raiseMember(
	ctx context.Context, id manager.PackageID, versions []string, fits func(*manager.Release) bool,
) (isRaised bool, err error) {
	to, skipped, err := f.chooseMember(ctx, id, versions, fits)
	if err == nil && to == "" && skipped != nil {
		err = skipped
	}
	if err != nil || to == "" {
		return false, err
	}
	moves, err := f.moveAll(ctx, id, to, versions[slices.Index(versions, to):], newTrail(need{}))
	if err != nil {
		return false, err
	}
	f.join(moves)
	return true, nil
}

func (f *family) join(moves []manager.Move) {
	for _, m := range moves {
		if f.targets[m.From] == "" && !slices.Contains(f.members, m.From) {
			f.members = append(f.members, m.From)
		}
	}
	f.add(moves)
}

// chooseMember returns the lowest of versions that fits and brings no advisory, or one with none at all
// on that line. Failing both it returns the lowest that fits, and the proof weighs what that brings.
func (s *solver) chooseMember(
	ctx context.Context, id manager.PackageID, versions []string, fits func(*manager.Release) bool,
) (version string, skipped *refusal.Refusal, err error) {
	known, err := s.known(id.Name)
	if err != nil {
		return "", nil, err
	}
	if upgrade.IsMalware(id.Version, known) {
		return "", isMalware(id), nil
	}
	without := func(versions []string, counts func(advisories.Advisory) bool) []string {
		return slices.DeleteFunc(slices.Clone(versions), func(version string) bool {
			return slices.ContainsFunc(known, func(a advisories.Advisory) bool { return a.Affects(version) && counts(a) })
		})
	}
	lowest, skipped, err := s.firstUsable(ctx, id, without(versions, func(a advisories.Advisory) bool { return a.Malware }), fits)
	if err != nil || lowest == "" {
		return "", skipped, err
	}
	versions = versions[slices.Index(versions, lowest):]
	flawless := without(sameLine(versions, lowest), func(advisories.Advisory) bool { return true })
	if !s.allowMajor {
		versions = sameLine(versions, lowest)
	}
	noWorse := without(versions, func(a advisories.Advisory) bool { return !a.Affects(id.Version) })
	for _, better := range [][]string{flawless, noWorse} {
		if version, _, err = s.firstUsable(ctx, id, better, fits); err != nil || version != "" {
			break
		}
	}
	return cmp.Or(version, lowest), nil, err
}

// versionsAbove lists a package's later releases, lowest first.
func (s *solver) versionsAbove(ctx context.Context, id manager.PackageID) ([]string, error) {
	return s.candidates(ctx, id, id.Version, "", nil)
}
