package fix

import (
	"cmp"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// step describes what a successful attempt did for one need.
func (a *attempt) step(n need) Step {
	p := a.plans[n.PackageID]
	step := Step{Lockfile: a.project.Path, Name: n.Name, From: n.Version, Method: InRange, Note: p.note}
	if step.To = successor(a.current, a.state, n.PackageID); step.To == "" {
		step.Note = "" // It explains the choice of a version.
	}
	step.Brings = a.brings(n)
	atLeast := func(method Method) { step.Method = moreInvasive(step.Method, method) }
	whole := wholeMoves(a.moves)
	for _, m := range mergeMoves(slices.Concat(p.moves, p.followUps)) {
		isOwn := slices.ContainsFunc(p.moves, func(own manager.Move) bool { return own.Edge() == m.Edge() })
		// Another need may have taken the same edge higher.
		for _, other := range a.moves {
			if other.Edge() == m.Edge() && isBelow(m.To, other.To) {
				m = other
			}
		}
		step.Major = step.Major || upgrade.IsMajor(m.From.Version, m.To) || majorTaken(a.current.graph, a.state.graph, m.From) != ""
		switch moved := (Upgrade{m.From.Name, m.From.Version, m.To}); {
		case m.From.Name == n.Name:
		case slices.Contains(p.family, m.From):
			moved.To = cmp.Or(successor(a.current, a.state, m.From), m.To)
			step.Family = append(step.Family, moved)
		case isOwn && (m.Exact || !m.Peer):
			atLeast(Parent)
			step.Parents = append(step.Parents, moved)
		}
		// The range may have been edited in an earlier round than that of the last move.
		if i := slices.IndexFunc(whole, func(other manager.Move) bool { return other.Edge() == m.Edge() }); i >= 0 {
			m = whole[i]
		}
		if entry, ok, _ := a.entryFor(m); ok {
			change := Edit{File: path.Join(path.Dir(a.project.Path), entry.File), Path: entry.Path, From: m.Spec, To: entry.Value}
			atLeast(Direct)
			if m.Forced {
				change.From = ""
				atLeast(Override)
			}
			step.Edits = append(step.Edits, change)
		}
	}
	if step.Method == InRange {
		// Other steps may have replaced all that needed it. Then no range of its own was used.
		if step.Parents = replacedParents(a.current, a.state, n.PackageID); len(step.Parents) > 0 {
			step.Method = Parent
		}
	}
	return step
}

func moreInvasive(a, b Method) Method {
	methods := []Method{InRange, Direct, Parent, Override}
	return methods[max(slices.Index(methods, a), slices.Index(methods, b))]
}

// replacedParents returns what became of the dependents of id, unless one is still there.
func replacedParents(before, after *state, id manager.PackageID) (parents []Upgrade) {
	for _, d := range before.edgesTo(id) {
		parent := before.idAt(d.From)
		if !before.has(parent) || after.has(parent) {
			return nil
		}
		if moved := (Upgrade{parent.Name, parent.Version, successor(before, after, parent)}); !slices.Contains(parents, moved) {
			parents = append(parents, moved)
		}
	}
	return parents
}

// successor returns the lowest version that the dependents of id, or their own
// successors, now have in its place. It is empty if they no longer need it.
func successor(before, after *state, id manager.PackageID) (version string) {
	parents := map[manager.PackageID]bool{}
	replaced := map[string]bool{}
	for _, d := range before.edgesTo(id) {
		from := &before.graph.Packages[d.From]
		parent := manager.PackageID{Name: from.Name, Version: from.Version}
		parents[parent] = true
		replaced[parent.Name] = replaced[parent.Name] || !after.has(parent)
	}
	for _, from := range after.graph.Packages {
		parent := manager.PackageID{Name: from.Name, Version: from.Version}
		if !parents[parent] && !replaced[parent.Name] {
			continue
		}
		for _, d := range from.Dependencies {
			to := &after.graph.Packages[d.To]
			if to.Name == id.Name && isBelow(id.Version, to.Version) && (version == "" || isBelow(to.Version, version)) {
				version = to.Version
			}
		}
	}
	return version
}

// fixedFindings returns the findings of before that are gone, not just moved to another version.
func fixedFindings(before, after *state) []facts.Finding {
	surplus := countFlaws(before.findings)
	for f, count := range countFlaws(after.findings) {
		surplus[f] -= count
	}
	var fixed []facts.Finding
	// Of two versions with one flaw, it is the one whose line still has it that is not fixed.
	taken := make([]bool, len(before.findings))
	for _, lenient := range []bool{false, true} {
		for i := range before.findings {
			f := &before.findings[i]
			carried := slices.ContainsFunc(after.findings, func(other facts.Finding) bool {
				return other.Flaw() == f.Flaw() && !upgrade.IsMajor(f.Package.Version, other.Package.Version)
			})
			gone := !slices.ContainsFunc(after.findings, func(other facts.Finding) bool {
				return other.Flaw() == f.Flaw() && idOf(&other) == idOf(f)
			})
			if !taken[i] && gone && surplus[f.Flaw()] > 0 && (lenient || !carried) {
				taken[i] = true
				surplus[f.Flaw()]--
			}
		}
	}
	for i, f := range before.findings {
		if taken[i] {
			fixed = append(fixed, f)
		}
	}
	return fixed
}
