package upgrade

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
)

// route is the way to a step's target.
type route struct {
	commands []string
	byFix    bool
	notes    []facts.Advice
}

func byHand(notes ...facts.Advice) route { return route{notes: notes} }

// advise gives the manager's own commands where they are sure to work, and fscan fix,
// which asks the registry and proves its result, where they are not.
func (p *planner) advise(step *Step) route {
	if why, isStuck := p.whyByHand(step); isStuck {
		return byHand(why)
	}
	if step.malware {
		return p.adviseOnMalware(step)
	}
	if why, needsFix := p.whyFix(step); needsFix {
		return p.byFix(step, why)
	}
	if step.Major && p.canFix() && !step.edges.isUnused() {
		return route{commands: []string{fixCommand(step)}, byFix: true}
	}
	r := p.byManager(step)
	if len(r.commands) == 0 {
		return p.byFix(step, r.notes[0])
	}
	if why, mayBreak := p.whyMayBreak(step, r); mayBreak && p.canFix() {
		return p.byFix(step, why)
	}
	return r
}

// whyMayBreak says why the manager's commands, though they clear the findings, may leave packages that do not fit together.
func (p *planner) whyMayBreak(step *Step, r route) (why facts.Advice, mayBreak bool) {
	if step.edges.isUnused() {
		return why, false
	}
	if slices.ContainsFunc(r.notes, func(note facts.Advice) bool { return note.Code == facts.AdviceTakesHighest }) {
		return facts.Advice{Code: facts.AdviceLaterMajor, Program: p.manager.Program}, true
	}
	// Only the registry knows the target's peer ranges.
	if peers := p.peersOf(step.copies[0]); len(peers) > 0 {
		return facts.Advice{Code: facts.AdviceHasPeers, To: step.To, Package: peers[0]}, true
	}
	// Nor does Yarn Berry's graph say which versions of it others take as a peer.
	if user, isPeer := p.peerUsers[step.Name]; isPeer {
		return facts.Advice{Code: facts.AdviceRangeUnknown, Parent: p.label(user), To: step.To}, true
	}
	return why, false
}

// findPeerUsers returns, for each name, the first registry package that has it as an unlinked peer.
func findPeerUsers(g *lockfile.Graph) map[string]int {
	users := map[string]int{}
	for i := range g.Packages {
		for _, peer := range g.Packages[i].UnlinkedPeers {
			if _, isKnown := users[peer]; !isKnown && g.Packages[i].Source == lockfile.Registry {
				users[peer] = i
			}
		}
	}
	return users
}

// peersOf names a package's peers. Yarn 1 records none, so there the installed manifest tells, if there is one.
func (p *planner) peersOf(index int) []string {
	pkg := &p.graph.Packages[index]
	peers := slices.Clone(pkg.UnlinkedPeers)
	for _, d := range pkg.Dependencies {
		if d.Kind == lockfile.Peer {
			peers = append(peers, d.Name)
		}
	}
	if p.graph.Format == lockfile.Yarn {
		dir := path.Join(path.Dir(p.graph.Path), "node_modules", pkg.Name)
		for peer := range (project.Place{File: project.FileName}).Read(p.files, dir).Get("peerDependencies").All() {
			peers = append(peers, peer.Key())
		}
	}
	return peers
}

// whyByHand covers the packages that no command moves.
func (p *planner) whyByHand(step *Step) (why facts.Advice, isStuck bool) {
	e := step.edges
	unusual := slices.IndexFunc(e.declared, func(d lockfile.Dependent) bool { return !spec.Parse(d.Spec).IsFromRegistry() })
	tie, losesTie := p.ties.LostBy(step.Name, step.From, step.To)
	switch {
	case len(step.copies) == 0:
		why = facts.Advice{Code: facts.AdviceAddress, To: step.To}
	case p.graph.Rush:
		why = facts.Advice{Code: facts.AdviceRush}
	case p.manager.ReadOnly:
		why = facts.Advice{Code: facts.AdviceOtherManager, Manager: p.manager.Name, Program: p.manager.Program}
	case len(e.bundled) > 0:
		why = facts.Advice{Code: facts.AdviceBundled, Parent: p.label(Bundler(p.graph, p.dependents, e.bundled[0].From))}
	case losesTie && tie.IsPatch:
		why = facts.Advice{Code: facts.AdvicePatched, From: step.From, To: step.To}
	case losesTie:
		why = facts.Advice{Code: facts.AdviceNamedInSetting, Place: tie.Where, From: step.From, To: step.To}
	case slices.ContainsFunc(e.declared, p.isLockedForPNPM):
		why = facts.Advice{Code: facts.AdviceLockedForPNPM}
	case unusual >= 0:
		why = facts.Advice{Code: facts.AdviceUnusualRequest, Request: e.declared[unusual].Spec}
	}
	return why, why.Code != 0
}

// whyFix says why the manager's commands cannot be relied on.
func (p *planner) whyFix(step *Step) (why facts.Advice, needsFix bool) {
	e := step.edges
	inCatalog := func(d lockfile.Dependent) bool {
		_, ok := spec.Parse(d.Spec).Catalog()
		return ok
	}
	switch {
	case p.isOverridden(step):
		why = facts.Advice{Code: facts.AdviceOverridden, From: step.From}
	case len(e.extended) > 0:
		why = facts.Advice{Code: facts.AdviceExtended, Place: e.extended[0].File, Parent: e.extended[0].Parent}
	case slices.ContainsFunc(e.declared, inCatalog):
		why = facts.Advice{Code: facts.AdviceInCatalog}
	case len(e.pinned) > 0:
		why = facts.Advice{Code: facts.AdvicePinned, Parent: p.label(e.pinned[0].From), Request: spec.Parse(e.pinned[0].Spec).Range}
	case len(e.unknown) > 0:
		why = facts.Advice{Code: facts.AdviceRangeUnknown, Parent: p.label(e.unknown[0].From), To: step.To}
	case slices.ContainsFunc(e.declared, p.isDeclaredTwice):
		why = facts.Advice{Code: facts.AdviceDeclaredTwice, Program: p.manager.Program}
	case p.couldUndoFix(step):
		why = facts.Advice{Code: facts.AdviceFindingsBelow, To: step.To}
	case len(e.admitting) > 0 && p.updateCommand(step.Name) == "":
		why = facts.Advice{Code: facts.AdviceLockfileOnly, To: step.To}
	}
	return why, why.Code != 0
}

// byManager raises each declaration of the package, then updates the copies that other
// packages bring in. If that may take an affected version, it has no commands, and one note.
func (p *planner) byManager(step *Step) route {
	if step.edges.isUnused() {
		return route{commands: []string{p.manager.Program + " install"}, notes: []facts.Advice{{Code: facts.AdviceUnused}}}
	}
	var commands, ranges []string
	var risk *advisories.Advisory
	updated := slices.Clone(step.edges.admitting)
	for _, d := range step.edges.declared {
		request := spec.Parse(d.Spec)
		// pnpm's update passes over an alias.
		canUpdate := p.updateCommand(d.Name) != "" && (p.graph.Format != lockfile.PNPM || d.Name == step.Name)
		// A peer range is a promise to others, and is not to be narrowed.
		keepsRange := !request.IsPlain() || d.Kind == lockfile.Peer
		if admits, _ := request.Admits(step.To); admits && canUpdate && keepsRange {
			updated = append(updated, d)
			continue
		}
		raised := request.Raise(step.To)
		if found := Risk(step.To, raised.Range, step.known); found != nil && p.canFix() {
			risk = found
		} else if found != nil {
			raised.Range = step.To
		}
		commands = append(commands, p.addCommand(d, step.Name, raised))
		ranges = append(ranges, raised.Range)
	}
	for _, d := range updated {
		commands = append(commands, p.updateCommand(d.Name))
		ranges = append(ranges, spec.Parse(d.Spec).Range)
	}
	if len(updated) > 0 {
		risk = cmp.Or(risk, p.updateRisk(step))
	}
	if risk != nil {
		return byHand(facts.Advice{Code: facts.AdviceLaterAffected, Program: p.manager.Program, Advisory: risk.ID})
	}
	if p.dropsResolutions(step) {
		commands = append(commands, "yarn install")
	}
	r := route{commands: lists.Distinct(commands)}
	to, _ := semver.ParseLoose(step.To)
	if slices.ContainsFunc(ranges, func(text string) bool { return p.allows(text, semver.Version{Major: to.Major + 1}) }) {
		r.notes = []facts.Advice{{Code: facts.AdviceTakesHighest}}
	}
	return r
}

// dropsResolutions reports whether the step's commands may lose the project's overrides.
// Yarn 1 does when it adds to a workspace, until the next install.
func (p *planner) dropsResolutions(step *Step) bool {
	inWorkspace := func(d lockfile.Dependent) bool { return p.graph.Packages[d.From].Dir != "." }
	return p.graph.Format == lockfile.Yarn && len(p.settings.Overrides) > 0 && slices.ContainsFunc(step.edges.declared, inWorkspace)
}

// couldUndoFix reports whether a package is above one that is left to fscan fix.
// That may move this one too, and the manager's command would then move it back.
func (p *planner) couldUndoFix(step *Step) bool {
	return p.canFix() && !step.malware && slices.ContainsFunc(step.copies, func(i int) bool { return p.abovePinned[i] })
}

func (p *planner) canFix() bool { return p.graph.Format != lockfile.Deno && p.hooks == "" }

func (p *planner) byFix(step *Step, why facts.Advice) route {
	if !p.canFix() {
		return p.withoutFix(step, why)
	}
	return route{commands: []string{fixCommand(step)}, byFix: true, notes: []facts.Advice{why}}
}

// fixCommand is the mildest that may be enough: fscan fix says so if it needs more. A parent may bring
// a new major version by itself, so --major is only for a range that the project writes.
func fixCommand(step *Step) string {
	words := []string{"fscan", "fix"}
	if e := step.edges; step.Major && len(e.declared)+len(e.extended)+len(e.overrides) > 0 {
		words = append(words, "--major")
	}
	if strings.HasPrefix(step.Name, "-") {
		return shellLine(append(words, "--package="+step.Name)...)
	}
	return shellLine(append(words, "--package", step.Name)...)
}

// withoutFix is the one case in which commands may fall short: Deno and pnpm record no
// ranges below the project's own, and fscan fix cannot run to find them out.
func (p *planner) withoutFix(step *Step, why facts.Advice) route {
	declaredOnly := *step
	declaredOnly.edges = edges{declared: step.edges.declared, overrides: step.edges.overrides}
	_, declaredNeedsFix := p.whyFix(&declaredOnly)
	switch {
	case len(step.edges.indirect()) == 0:
		return byHand(why)
	case len(step.edges.declared) == 0:
		return byHand(p.howToRelock(step)...)
	case len(step.edges.pinned) > 0 || declaredNeedsFix:
		return byHand(why)
	}
	notes := append([]facts.Advice{{Code: facts.AdviceOtherCopy}}, p.howToRelock(step)...)
	return route{commands: p.byManager(&declaredOnly).commands, notes: notes}
}

// howToRelock says how to move an indirect package without fscan fix.
func (p *planner) howToRelock(step *Step) []facts.Advice {
	if p.hooks == "" {
		return []facts.Advice{{Code: facts.AdviceRelockDeno}}
	}
	cannotRun := facts.Advice{Code: facts.AdviceFixCannotRun, Place: p.hooks}
	if p.updateRisk(step) != nil {
		return []facts.Advice{cannotRun, {Code: facts.AdviceOverrideOnly, To: step.To}}
	}
	return []facts.Advice{cannotRun, {Code: facts.AdviceTryUpdate, Command: p.updateCommand(step.Name), To: step.To}}
}
