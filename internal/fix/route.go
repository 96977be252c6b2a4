package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// trail is what one search up the graph has seen, so that it ends in cycles and
// visits a package that many paths lead to once.
type trail struct {
	// vulnerable is where the search began. Only that package may be overridden.
	vulnerable manager.PackageID
	outcomes   map[goal]error
}

func newTrail(n need) trail { return trail{n.PackageID, map[goal]error{}} }

type goal struct {
	from manager.PackageID
	to   string
}

// moveAll returns the moves after which nothing depends on id: each dependent gets
// version to, or is itself moved to a version that admits one of good. With no to,
// the package can only be left behind by dependents that no longer need it.
func (s *solver) moveAll(ctx context.Context, id manager.PackageID, to string, good []string, t trail) ([]manager.Move, error) {
	if err, seen := t.outcomes[goal{id, to}]; seen {
		return nil, err
	}
	t.outcomes[goal{id, to}] = nil
	moves, err := s.moveEach(ctx, id, to, good, t)
	t.outcomes[goal{id, to}] = err
	return moves, err
}

func (s *solver) moveEach(ctx context.Context, id manager.PackageID, to string, good []string, t trail) ([]manager.Move, error) {
	if err := checkTies(s.ties, id, to); err != nil {
		return nil, err
	}
	holds, overrides := s.holders.Of(s.copies[id])
	if to == "" {
		overrides = nil // There is nothing to raise them to.
	}
	moves, err := s.raiseOverrides(overrides, id, to)
	if err != nil {
		return nil, err
	}
	s.prefetchParents(ctx, id, to)
	overridden := len(overrides) > 0
	for _, hold := range holds {
		d := hold.Dependent
		var more []manager.Move
		switch {
		case hold.By == upgrade.ByProject:
			more, err = s.moveDeclared(d, id, to, overridden)
		case hold.By == upgrade.ByBundle:
			more, err = s.moveBundler(ctx, id, s.bundlerOf(d), t)
		case overridden && hold.IsOverridden, s.isInjected(d.From):
		case hold.By == upgrade.ByExtension && to != "":
			more, err = s.moveExtension(hold, id, to)
		case d.Kind == lockfile.Peer && to != "" && excludes(d.Spec, to):
			// The family sees to the dependent, and the peer follows whoever provides it.
			more = []manager.Move{{From: id, To: to, Alias: d.Name, Spec: d.Spec, NewSpec: d.Spec, Parent: s.idAt(d.From), Peer: true}}
		default:
			more, err = s.moveUnderParent(ctx, d, id, to, good, t)
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, more...)
	}
	return moves, nil
}

// isInjected reports whether a package is pnpm's copy of a workspace, which follows that workspace's manifest.
func (s *state) isInjected(index int) bool {
	copied := &s.graph.Packages[index]
	isLocal := copied.Source == lockfile.File || copied.Source == lockfile.Workspace
	return isLocal && slices.ContainsFunc(s.graph.Roots, func(root int) bool { return s.graph.Packages[root].Name == copied.Name })
}

// raiseOverrides moves the project's own overrides that hold a package where it is.
func (s *solver) raiseOverrides(overrides []project.Override, id manager.PackageID, to string) ([]manager.Move, error) {
	var moves []manager.Move
	for _, override := range overrides {
		m, err := s.raise(edit.Field{File: override.File, Path: override.Keys, Value: override.Spec}, override.Name, id, to)
		if err != nil {
			return nil, err
		}
		m.Exact = s.canHold(override, id, m)
		moves = append(moves, m)
	}
	return moves, nil
}

// canHold reports whether an override with an open range, such as >=1.2.3, can name the move's version while the manager
// resolves. It would else take the latest major version. That must not lower another copy, nor rewrite a recorded range.
func (s *solver) canHold(override project.Override, id manager.PackageID, m manager.Move) bool {
	if isOpen, _ := spec.Parse(m.NewSpec).Admits(farVersion); !isOpen {
		return false
	}
	for other := range s.copies {
		if other.Name == id.Name && slices.ContainsFunc(s.edgesTo(other), func(d lockfile.Dependent) bool {
			isUnder := slices.ContainsFunc(s.holders.OverridesOn(d), func(o project.Override) bool { return slices.Equal(o.Keys, override.Keys) })
			return isUnder && (d.Direct || d.Kind == lockfile.Peer || isBelow(m.To, other.Version))
		}) {
			return false
		}
	}
	return true
}

// farVersion is one that only a range with no upper end admits.
const farVersion = "999999.0.0"

// moveExtension moves a package that the project's packageExtensions add to another.
func (s *solver) moveExtension(hold upgrade.Hold, id manager.PackageID, to string) ([]manager.Move, error) {
	declared := edit.Field{File: hold.Extension.File, Path: hold.Extension.Keys, Value: hold.Extension.Spec}
	m, err := s.moveRange(declared, hold.Name, id, to, false)
	return []manager.Move{m}, cmp.Or(err, s.checkLine(id, to))
}

// raise returns the move that lifts a range which the project writes.
func (s *solver) raise(declared edit.Field, alias string, id manager.PackageID, to string) (manager.Move, error) {
	if s.inRangeOnly {
		return manager.Move{}, noFix()
	}
	raised := spec.Parse(declared.Value).Raise(to).String()
	return manager.Move{From: id, To: to, Alias: alias, Declared: &declared, Spec: declared.Value, NewSpec: raised}, s.checkLine(id, to)
}

func (s *solver) checkLine(id manager.PackageID, to string) error {
	if s.allowMajor || !upgrade.IsMajor(id.Version, to) {
		return nil
	}
	return refusal.New(refusal.NeedsMajor, "Pass --major.", "It takes a major upgrade of %s, from %s to %s.", id.Name, id.Version, to)
}

// moveDeclared moves a direct dependency: within its range, else by raising the range.
// npm wants an overridden one to keep step with its override.
func (s *solver) moveDeclared(d lockfile.Dependent, id manager.PackageID, to string, overridden bool) ([]manager.Move, error) {
	if to == "" {
		return nil, refusal.New(refusal.NeedsOverride, "", "No later version of %s lifts that.", id.Name)
	}
	if err := s.checkLine(id, to); err != nil {
		return nil, err
	}
	places := s.declarations(s.graph.Packages[d.From].Dir, d.Name)
	if _, inCatalog := spec.Parse(d.Spec).Catalog(); len(places) == 0 && inCatalog {
		return nil, refusal.New(refusal.Unsupported, "Raise it in the catalog by hand.",
			"The catalog that has %s is not beside the lockfile.", d.Name)
	} else if len(places) == 0 {
		return nil, refusal.New(refusal.Stale, "Run "+s.manager.Program+" install, then fscan fix again.",
			"The lockfile has %s as a direct dependency, and package.json does not.", d.Name)
	}
	var moves []manager.Move
	for _, declared := range places {
		if holds, _ := spec.Parse(declared.Value).Admits(id.Version); overridden && !holds {
			continue
		}
		m, err := s.moveRange(declared, d.Name, id, to, overridden)
		if err != nil {
			return nil, err
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// moveRange moves a package that one of the project's own ranges asks for.
func (s *solver) moveRange(
	declared edit.Field, alias string, id manager.PackageID, to string, overridden bool,
) (m manager.Move, err error) {
	request := spec.Parse(declared.Value)
	switch admits, isRange := request.Admits(to); {
	case !request.IsFromRegistry():
		err = refusal.New(refusal.Unsupported, "Upgrade it by hand.",
			"%s asks for %s as %q, which is not a range.", declared.File, alias, declared.Value)
	case isRange && (!admits || overridden):
		m, err = s.raise(declared, alias, id, to)
	default:
		m = manager.Move{From: id, To: to, Alias: alias, Declared: &declared, Spec: declared.Value, NewSpec: declared.Value}
	}
	m.Exact = !overridden
	return m, err
}
