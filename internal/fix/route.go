package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// indexDependents lists the edges that lead to each registry package.
func indexDependents(g *lockfile.Graph) map[packageID][]upgrade.Dependent {
	index := map[packageID][]upgrade.Dependent{}
	for from := range g.Packages {
		direct := slices.Contains(g.Roots, from)
		for _, d := range g.Packages[from].Dependencies {
			if to := &g.Packages[d.To]; to.Source == lockfile.Registry {
				id := packageID{to.Name, to.Version}
				index[id] = append(index[id], upgrade.Dependent{Dependency: d, From: from, Direct: direct})
			}
		}
	}
	return index
}

// trail is what one search up the graph has seen, so that it ends in cycles and
// visits a package that many paths lead to once.
type trail struct {
	// vulnerable is where the search began. Only that package may be overridden.
	vulnerable packageID
	outcomes   map[goal]error
}

type goal struct {
	from packageID
	to   string
}

// moveAll returns the moves after which nothing depends on id: each dependent gets
// version to, or is itself moved to a version that admits one of good. With no to,
// the package can only be left behind by dependents that no longer need it.
func (s *solver) moveAll(ctx context.Context, id packageID, to string, good []string, t trail) ([]move, error) {
	if err, seen := t.outcomes[goal{id, to}]; seen {
		return nil, err
	}
	t.outcomes[goal{id, to}] = nil
	moves, err := s.moveEach(ctx, id, to, good, t)
	t.outcomes[goal{id, to}] = err
	return moves, err
}

func (s *solver) moveEach(ctx context.Context, id packageID, to string, good []string, t trail) ([]move, error) {
	moves, err := s.raiseOverrides(id, to)
	if err != nil {
		return nil, err
	}
	overridden := len(moves) > 0
	for _, d := range s.dependents[id] {
		var more []move
		switch {
		case d.Direct:
			more, err = s.moveDeclared(d, id, to, overridden)
		case s.graph.Packages[d.To].Bundled:
			bundler := s.graph.Packages[upgrade.Bundler(s.graph, d.From)]
			err = refuse(codeBundled, "Upgrade "+bundler.Name+" to a version that bundles a fixed copy.",
				"%s is bundled inside %s@%s, and cannot move by itself.", id, bundler.Name, bundler.Version)
		case !overridden:
			more, err = s.moveUnderParent(ctx, d, id, to, good, t)
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, more...)
	}
	return moves, nil
}

// raiseOverrides moves the project's own overrides that hold a package where it is.
func (s *solver) raiseOverrides(id packageID, to string) ([]move, error) {
	var moves []move
	for _, entry := range s.overrides {
		request, alias := upgrade.ParseRequest(entry.value), upgrade.OverriddenName(entry.path)
		named := strings.HasSuffix(request.Prefix, "@")
		if holds, _ := request.Admits(id.version); !holds || to == "" || named && request.Prefix != "npm:"+id.name+"@" || !named && alias != id.name {
			continue
		}
		if err := s.checkLine(id, to); err != nil {
			return nil, err
		}
		moves = append(moves, move{from: id, to: to, alias: alias, declared: &entry, spec: entry.value, newSpec: request.Raise(to).String()})
	}
	return moves, nil
}

func (s *solver) checkLine(id packageID, to string) error {
	if s.allowMajor || !upgrade.IsMajor(id.version, to) {
		return nil
	}
	return refuse(codeNeedsMajor, "Pass --major.", "It takes a major upgrade of %s, from %s to %s.", id.name, id.version, to)
}

// moveDeclared moves a direct dependency: within its range, else by raising the range.
// npm wants an overridden one to keep step with its override.
func (s *solver) moveDeclared(d upgrade.Dependent, id packageID, to string, overridden bool) ([]move, error) {
	if to == "" {
		return nil, refuse(codeNeedsOverride, "", "No later version of %s lifts that.", id.name)
	}
	if err := s.checkLine(id, to); err != nil {
		return nil, err
	}
	declarations := s.files.declarations(s.graph.Packages[d.From].Dir, d.Name)
	if len(declarations) == 0 {
		return nil, refuse(codeStale, "Run "+upgrade.Program(s.graph.Format)+" install, then fscan fix again.",
			"The lockfile has %s as a direct dependency, and package.json does not.", d.Name)
	}
	var moves []move
	for _, declared := range declarations {
		request := upgrade.ParseRequest(declared.value)
		m := move{from: id, to: to, alias: d.Name, declared: &declared, spec: declared.value, newSpec: declared.value, exact: !overridden}
		admits, isRange := request.Admits(to)
		holds, _ := request.Admits(id.version)
		switch {
		case strings.ContainsAny(request.Range, ":/"):
			return nil, refuse(codeUnsupported, "Upgrade it by hand.", "%s asks for %s as %q, which is not a range.", declared.file, d.Name, declared.value)
		case overridden && !holds:
			continue
		case isRange && (!admits || overridden):
			m.newSpec = request.Raise(to).String()
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// moveUnderParent moves a transitive dependency: within its parent's range, else
// by moving the parent, else by an override.
func (s *solver) moveUnderParent(ctx context.Context, d upgrade.Dependent, id packageID, to string, good []string, t trail) ([]move, error) {
	from := &s.graph.Packages[d.From]
	m := move{from: id, to: to, alias: d.Name, spec: d.Spec, parent: packageID{from.Name, from.Version}, peer: d.Kind == lockfile.Peer, exact: true}
	if m.spec == "" && from.Source == lockfile.Registry && s.graph.Format == lockfile.PNPM {
		// pnpm records no ranges below the project's own.
		parent, err := s.registry.release(ctx, m.parent)
		if err != nil {
			return nil, err
		}
		if parent != nil {
			m.spec, m.peer, _ = parent.request(d.Name)
		}
	}
	m.newSpec = m.spec
	request := upgrade.ParseRequest(m.spec)
	// A tag or an empty range admits anything. A range that pnpm hides may not.
	admits, isRange := request.Admits(to)
	hidden := m.spec == "" && s.graph.Format == lockfile.PNPM
	if to != "" && (admits || !isRange && !hidden) {
		return []move{m}, s.checkLine(id, to)
	}

	moves, err := s.moveParent(ctx, from, m, good, t)
	if err == nil || hasCode(err, codeRegistry) || ctx.Err() != nil {
		return moves, err
	}
	if id != t.vulnerable {
		return nil, err
	}
	if s.allowOverrides && s.checkLine(id, to) == nil {
		m.forced, m.exact = true, false
		return []move{m}, nil
	}
	return nil, s.explainPin(m, asRefusal(err))
}

func (s *solver) explainPin(m move, cause *Refusal) error {
	flags := "--overrides"
	if s.checkLine(m.from, m.to) != nil {
		flags += " --major"
	}
	next := "Pass " + flags + " to force " + m.from.name + "@" + m.to + "."
	if cause.Code == codeNeedsMajor {
		next = "Pass --major."
		if flags == "--overrides" {
			next = "Pass --major, or --overrides to force " + m.from.name + "@" + m.to + "."
		}
	}
	code := cause.Code
	if s.allowOverrides {
		code = codeNeedsMajor
	}
	return refuse(code, next, "%s asks for %s %s. %s", m.parent, m.alias, upgrade.ParseRequest(m.spec).Range, cause.Reason)
}

// moveParent moves a parent to its lowest version that admits one of good, or
// that does without the package.
func (s *solver) moveParent(ctx context.Context, from *lockfile.Package, child move, good []string, t trail) ([]move, error) {
	parent := child.parent
	if from.Source != lockfile.Registry {
		return nil, refuse(codeNeedsOverride, "", "%s does not come from a registry, so fscan cannot upgrade it.", parent.name)
	}
	known, err := s.known(parent.name)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(known, func(a advisories.Advisory) bool { return a.Malware && a.Affects(parent.version) }) {
		return nil, refuse(codeMalware, "Deal with that first.", "%s is malware, which fscan never changes.", parent)
	}
	candidates, err := s.candidates(ctx, parent, parent.version, "", known)
	if err != nil {
		return nil, err
	}
	to, skipped, err := s.firstUsable(ctx, parent.name, candidates, func(r *release) bool {
		spec, _, needed := r.request(child.alias)
		request := upgrade.ParseRequest(spec)
		return !needed || slices.ContainsFunc(good, func(version string) bool {
			admits, _ := request.Admits(version)
			return admits
		})
	})
	if err != nil {
		return nil, err
	}
	var later []string
	if to != "" {
		later = candidates[slices.Index(candidates, to):]
	}
	moves, err := s.moveAll(ctx, parent, to, later, t)
	if err != nil && to == "" && hasCode(err, codeNeedsOverride) {
		if skipped != nil {
			return nil, skipped
		}
		return nil, refuse(codeNeedsOverride, "", "No later version of %s admits a safe one.", parent.name)
	}
	return moves, err
}
