package fix

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// harm is one reason not to keep a result.
type harm struct {
	*refusal.Refusal
	// subject is the package that arrived or went, if the harm is about one.
	subject manager.PackageID
}

// harms lists the ways in which after is worse than before, or differs from it for no reason.
func harms(before, after *state, moves []manager.Move) (found []harm) {
	add := func(subject manager.PackageID, code, next, format string, args ...any) {
		found = append(found, harm{refusal.New(code, next, format, args...), subject})
	}
	for _, f := range newFindings(before, after) {
		add(idOf(&f), refusal.NewFinding, "Upgrade by hand if that is the lesser risk.",
			"The upgrade would bring in %s, which is affected by %s.", idOf(&f), f.Advisory.ID)
	}
	if len(after.problems) > len(before.problems) {
		i := max(0, slices.IndexFunc(after.problems, func(n facts.Notice) bool { return !slices.Contains(before.problems, n) }))
		add(manager.PackageID{}, refusal.NewFinding, "Upgrade by hand.",
			"The result could not be scanned in full: %s.", after.problems[i].Message)
	}
	if name := lostDeclaration(before.graph, after.graph); name != "" {
		add(manager.PackageID{}, refusal.ManagerFailed, "Upgrade by hand.",
			"The package manager left %s, which the project declares, out of the lockfile.", name)
	}
	for _, f := range before.findings {
		if f.Advisory.Malware && !after.has(idOf(&f)) {
			add(idOf(&f), refusal.Malware, "Deal with the malware first.",
				"The upgrade would change %s, which is malware and needs more than an upgrade.", idOf(&f))
		}
	}
	for _, id := range unrelatedChanges(before, after, moves) {
		add(id, refusal.Unrelated, "Bring the lockfile up to date with the package manager, then run fscan fix again; or upgrade by hand.",
			"The package manager would also change %s, which has nothing to do with it.", id)
	}
	return found
}

// lostDeclaration names a dependency of the project that is no longer locked, or returns "".
// Its findings would be gone too, which must not pass for a fix.
func lostDeclaration(before, after *lockfile.Graph) string {
	type declaration struct{ dir, name string }
	locked := map[declaration]bool{}
	for _, root := range after.Roots {
		for _, d := range after.Packages[root].Dependencies {
			locked[declaration{after.Packages[root].Dir, d.Name}] = true
		}
	}
	for _, root := range before.Roots {
		for _, d := range before.Packages[root].Dependencies {
			isNeeded := d.Kind != lockfile.Peer && before.Packages[d.To].Source == lockfile.Registry
			if isNeeded && !locked[declaration{before.Packages[root].Dir, d.Name}] {
				return d.Name
			}
		}
	}
	return ""
}

// onlyTidies reports whether an install does no more than drop what nothing needs, as npm 11
// does with the optional peers that earlier versions kept. Every run of the manager will.
func onlyTidies(before, after *state) bool {
	// If a declared package goes, the lockfile is out of date, or the copy lacks a workspace.
	for _, root := range before.graph.Roots {
		for _, d := range before.graph.Packages[root].Dependencies {
			if id := before.idAt(d.To); before.has(id) && !after.has(id) {
				return false
			}
		}
	}
	isHarmed := slices.ContainsFunc(harms(before, after, nil), func(h harm) bool { return h.Code != refusal.Unrelated })
	drops, adds := len(versionsOnlyIn(before, after)) > 0, len(versionsOnlyIn(after, before)) > 0
	return drops && !adds && !isHarmed && len(before.graph.Roots) == len(after.graph.Roots)
}

// unrelatedChanges returns the packages in use that went although no move explains it.
//
// A move explains all that was below the moved package. It also explains a duplicate
// that went: if the new micromatch needs picomatch 2.3.1, npm gives that version to
// the other users of picomatch 2.3.0 too.
func unrelatedChanges(before, after *state, moves []manager.Move) (unrelated []manager.PackageID) {
	moved, movedNames := map[manager.PackageID]bool{}, map[string]bool{}
	for _, m := range moves {
		moved[m.From], movedNames[m.From.Name] = true, true
	}
	needed := after.reach(func(i int) bool { return movedNames[after.idAt(i).Name] })
	remains, hasStranger := map[string]bool{}, map[string]bool{}
	for id := range after.copies {
		remains[id.Name] = true
		if !before.has(id) && !needed[id] {
			hasStranger[id.Name] = true
		}
	}
	explained := before.reach(func(i int) bool {
		id := before.idAt(i)
		wasDuplicate := before.has(id) && !after.has(id) && remains[id.Name] && !hasStranger[id.Name]
		return moved[id] || wasDuplicate
	})
	for id := range before.reach(before.isRoot) {
		if before.has(id) && !after.has(id) && !explained[id] {
			unrelated = append(unrelated, id)
		}
	}
	slices.SortFunc(unrelated, compareIDs)
	return unrelated
}

func countFlaws(findings []facts.Finding) map[facts.Flaw]int {
	counts := map[facts.Flaw]int{}
	for i := range findings {
		counts[findings[i].Flaw()]++
	}
	return counts
}

// newFindings returns the findings of after that before did not have, and that no trade accounts for.
func newFindings(before, after *state) []facts.Finding {
	return slices.DeleteFunc(addedFindings(before, after), func(f facts.Finding) bool { return isTraded(before, after, &f) })
}

func addedFindings(before, after *state) []facts.Finding {
	had, has := countFlaws(before.findings), countFlaws(after.findings)
	return slices.DeleteFunc(slices.Clone(after.findings), func(f facts.Finding) bool {
		if f.Advisory.Malware {
			return before.has(idOf(&f))
		}
		if had[f.Flaw()] == 0 {
			return false
		}
		return has[f.Flaw()] <= had[f.Flaw()] || before.has(idOf(&f)) || isInherited(before, after, &f)
	})
}

// isInherited reports whether each dependent of a finding's package had that flaw below it
// already. A later vite brings a later esbuild with the same advisory, and another parent
// keeps the old one: that makes two findings of one, and nobody is worse off.
func isInherited(before, after *state, f *facts.Finding) bool {
	hadIt := map[string]bool{}
	for i := range before.findings {
		if old := &before.findings[i]; old.Flaw() == f.Flaw() {
			for _, d := range before.edgesTo(idOf(old)) {
				hadIt[before.idAt(d.From).Name] = true
			}
		}
	}
	edges := after.edgesTo(idOf(f))
	return len(edges) > 0 && !slices.ContainsFunc(edges, func(d lockfile.Dependent) bool { return !hadIt[after.idAt(d.From).Name] })
}

// majorTaken returns a version of another major line that an unchanged dependent
// of id got in its place, or "". A manager does that with a tag such as "latest".
// A peer is left out: it takes what others provide.
func majorTaken(before, after *lockfile.Graph, id manager.PackageID) string {
	type edge struct{ dir, name, version, alias string }
	edgesTo := func(g *lockfile.Graph) map[edge][]string {
		versions := map[edge][]string{}
		for i := range g.Packages {
			from := &g.Packages[i]
			for _, d := range from.Dependencies {
				if to := &g.Packages[d.To]; to.Name == id.Name && d.Kind != lockfile.Peer {
					e := edge{from.Dir, from.Name, from.Version, d.Name}
					versions[e] = append(versions[e], to.Version)
				}
			}
		}
		return versions
	}
	var taken []string
	has := edgesTo(after)
	for e, had := range edgesTo(before) {
		for _, version := range has[e] {
			hadItsLine := slices.ContainsFunc(had, func(old string) bool { return !upgrade.IsMajor(old, version) })
			if slices.Contains(had, id.Version) && !hadItsLine {
				taken = append(taken, version)
			}
		}
	}
	if len(taken) == 0 {
		return ""
	}
	return slices.Min(taken)
}

// checkFormat refuses a lockfile that the project's own manager may not read.
func checkFormat(before, after *lockfile.Graph) error {
	major := func(g *lockfile.Graph) string { return strings.SplitN(g.Version, ".", 2)[0] }
	if before.Format == after.Format && (major(before) == major(after) || before.Format == lockfile.Bun) {
		return nil
	}
	return refusal.New(refusal.ManagerMissing,
		"Put the version that the project uses first on PATH, or convert the lockfile first with an install.",
		"The package manager on PATH would convert the lockfile from format %s to %s.", before.Version, after.Version)
}
