package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// family follows bonds from some moves, in both directions, until all that held before hold again.
// Versions only go up, so it ends.
type family struct {
	*solver
	moves []manager.Move
	// members are the packages that move only for a bond's sake.
	members []manager.PackageID
	// targets holds where each installed package is going, and unseen those whose bonds are yet to be looked at.
	targets map[manager.PackageID]string
	unseen  []manager.PackageID
}

func (s *solver) newFamily(moves []manager.Move) *family {
	f := &family{solver: s, targets: map[manager.PackageID]string{}}
	f.add(moves)
	return f
}

func (f *family) add(moves []manager.Move) {
	f.moves = append(f.moves, moves...)
	for _, m := range moves {
		f.aim(m.From, m.To)
	}
}

func (f *family) aim(id manager.PackageID, to string) {
	if earlier, ok := f.targets[id]; to != "" && (!ok || isBelow(earlier, to)) {
		f.targets[id] = to
		f.unseen = append(f.unseen, id)
	}
}

// future returns what an installed package will be.
func (f *family) future(id manager.PackageID) manager.PackageID {
	return manager.PackageID{Name: id.Name, Version: cmp.Or(f.targets[id], id.Version)}
}

// complete adds the moves of all that must come along.
func (f *family) complete(ctx context.Context) error {
	for ; len(f.unseen) > 0; f.unseen = f.unseen[1:] {
		id := f.unseen[0]
		bonds, err := f.bondsOf(ctx, id)
		if err != nil {
			return err
		}
		f.prefetch(ctx, id, bonds)
		if err := cmp.Or(f.keepInStep(ctx, id, bonds), f.foreseeFastify(ctx, id), f.fetchGuesses(ctx, bonds)); err != nil {
			return err
		}
		for _, b := range bonds {
			if f.isReplaced(b.dependent) || f.isReplaced(b.host) {
				continue // What takes its place shows once the manager has run.
			}
			if err := f.mend(ctx, b); err != nil {
				return err
			}
		}
	}
	return nil
}

// bondsOf lists the bonds that a package's move may break, and the new ones that it makes.
// Those of declared packages come first, since their moves may settle the others.
func (f *family) bondsOf(ctx context.Context, id manager.PackageID) ([]bond, error) {
	to := f.targets[id]
	if err := f.learnPeers(ctx, f.mayMind(id, to)); err != nil {
		return nil, err
	}
	r, err := f.registry.Release(ctx, f.future(id))
	if err != nil || r == nil {
		return nil, err
	}
	if len(r.Peers.Value) > 0 {
		if err := f.learnPeers(ctx, []manager.PackageID{id}); err != nil {
			return nil, err
		}
	}
	bonds := f.peerBonds(func(dependent manager.PackageID, p peer) bool { return dependent == id || p.name == id.Name })
	bonds = slices.DeleteFunc(bonds, func(b bond) bool { return b.dependent != id && b.host != id })
	plugins, err := f.contents.withDemands(ctx, f.pluginBonds(func(b bond) bool {
		if b.host == id {
			return upgrade.IsMajor(id.Version, to) && !f.isReplaced(b.dependent)
		}
		return b.dependent == id && f.mayDemandAnother(id, to, b.host.Version)
	}))
	if err != nil {
		return nil, err
	}
	bonds = append(bonds, plugins...)
	old := slices.Clone(bonds)
	bonds = slices.DeleteFunc(bonds, func(b bond) bool { return !b.isMet() })
	for _, p := range peersOfRelease(r) {
		if !slices.ContainsFunc(old, func(b bond) bool { return b.dependent == id && b.alias == p.name && !b.isPlugin() }) {
			for _, index := range f.copies[id] {
				bonds = append(bonds, f.bondsOn(index, p)...)
			}
		}
	}
	declared, others := lists.Partition(bonds, func(b bond) bool { return f.isDeclared(b.dependent) })
	return append(declared, others...), nil
}

// prefetch asks at once about the packages that are likely to come along with id.
func (f *family) prefetch(ctx context.Context, id manager.PackageID, bonds []bond) {
	var names []string
	for _, b := range bonds {
		leavesMinor := !sameMinor(id.Version, f.targets[id])
		if excludes(b.wants, f.future(b.host).Version) || leavesMinor && f.areInStep(b) {
			names = append(names, b.dependent.Name, b.host.Name)
		}
	}
	slices.Sort(names)
	f.registry.Prefetch(ctx, slices.Compact(names))
}

// isReplaced reports whether a package goes with no move of its own, since no future dependent admits it.
func (f *family) isReplaced(id manager.PackageID) bool {
	edges := slices.DeleteFunc(f.edgesTo(id), func(d lockfile.Dependent) bool { return d.Kind == lockfile.Peer })
	return f.targets[id] == "" && len(edges) > 0 && !slices.ContainsFunc(edges, func(d lockfile.Dependent) bool {
		parent := f.idAt(d.From)
		if f.targets[parent] == "" {
			return true
		}
		r := f.registry.Cached(f.future(parent))
		if r == nil {
			return true
		}
		request, _, isNeeded := r.Request(d.Name)
		return isNeeded && !excludes(request, id.Version)
	})
}

// foreseeFastify notes the major version of Fastify that a moved package will bring, so that the plugins follow at once.
func (f *family) foreseeFastify(ctx context.Context, id manager.PackageID) error {
	r := f.registry.Cached(f.future(id))
	if r == nil || r.Regular.Value[fastify] == "" {
		return nil
	}
	for _, index := range f.dependencyOf(f.copies[id][0], fastify) {
		host := f.idAt(index)
		later, err := f.versionsAbove(ctx, host)
		if err != nil {
			return err
		}
		if wants := r.Regular.Value[fastify]; f.has(host) && excludes(wants, host.Version) {
			f.aim(host, highestAdmitted(wants, later))
		}
	}
	return nil
}

// areInStep reports whether a bond joins declared packages that are released together: relatives on the same minor version.
func (s *state) areInStep(b bond) bool {
	return !b.isPlugin() && sameMinor(b.dependent.Version, b.host.Version) && areRelatives(b.dependent.Name, b.host.Name) &&
		s.isDeclared(b.dependent) && s.isDeclared(b.host)
}

// keepInStep takes along what is in step with a package. The ranges of such peers are wider than what their makers test.
func (f *family) keepInStep(ctx context.Context, id manager.PackageID, bonds []bond) error {
	to := f.targets[id]
	for _, b := range bonds {
		other := b.host
		if other == id {
			other = b.dependent
		}
		if !f.areInStep(b) || sameMinor(to, f.future(other).Version) {
			continue
		}
		later, err := f.versionsAbove(ctx, f.future(other))
		if err != nil {
			return err
		}
		later = slices.DeleteFunc(later, func(version string) bool { return !sameMinor(version, to) })
		if i := slices.Index(later, to); i >= 0 {
			later = later[i:]
		}
		// One that cannot follow stays: its range allows that.
		if _, err := f.raiseMember(ctx, other, later, nil); refusal.Is(err, refusal.Registry) {
			return err
		}
	}
	return ctx.Err()
}

func sameMinor(a, b string) bool {
	v, ok := semver.Parse(a)
	w, otherOK := semver.Parse(b)
	return ok && otherOK && v.Major == w.Major && v.Minor == w.Minor
}

// withFamily completes a plan. If no family fits its versions, it plans again without them, a few times.
func (s *solver) withFamily(ctx context.Context, makePlan func(*solver) (plan, error)) (plan, error) {
	const maxTries = 3
	narrowed := *s
	var first error
	for range maxTries {
		p, err := makePlan(&narrowed)
		if err != nil {
			return p, cmp.Or(first, err)
		}
		f := s.newFamily(p.moves)
		if err = f.complete(ctx); err == nil {
			p.moves, p.family = f.moves, f.members
			return p, nil
		}
		if first = cmp.Or(first, err); !refusal.Is(err, refusal.WouldBreak) {
			break
		}
		unfit := map[manager.PackageID]error{}
		maps.Copy(unfit, narrowed.unfit)
		for _, m := range p.moves {
			unfit[manager.PackageID{Name: m.From.Name, Version: m.To}] = err
		}
		narrowed.unfit = unfit
	}
	return plan{}, first
}

// because puts a sentence before the reason of a refusal, unless it stands there already.
func because(sentence string, err error) *refusal.Refusal {
	why := *refusal.Of(err)
	if !strings.Contains(why.Reason, sentence) {
		why.Reason = sentence + " " + why.Reason
	}
	return &why
}
