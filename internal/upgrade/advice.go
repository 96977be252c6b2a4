package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// advice is the way to a step's target.
type advice struct {
	commands []string
	byFix    bool
	note     string
}

func byHand(format string, args ...any) advice { return advice{note: fmt.Sprintf(format, args...)} }

// advise gives the manager's own commands where they are sure to work, and fscan fix,
// which asks the registry and proves its result, where they are not.
func (p *planner) advise(step *Step) advice {
	if a, stuck := p.adviseByHand(step); stuck {
		return a
	}
	if step.malware {
		return p.adviseOnMalware(step)
	}
	if why := p.whyFix(step); why != "" {
		return p.byFix(step, why)
	}
	return p.byManager(step)
}

// adviseByHand covers the packages that no command moves.
func (p *planner) adviseByHand(step *Step) (a advice, stuck bool) {
	e := step.edges
	unusual := slices.IndexFunc(e.declared, func(d lockfile.Dependent) bool { return !spec.Parse(d.Spec).IsFromRegistry() })
	tie, losesTie := p.ties.LostBy(step.Name, step.From, step.To)
	switch {
	case len(step.copies) == 0:
		return byHand("A download address names this version. Change the address to that of %s, or lock again.", step.To), true
	case p.graph.Rush:
		return byHand("Rush maintains this lockfile. Use rush add where a project declares it, or else rush update --full."), true
	case p.manager.ReadOnly:
		return byHand("%s maintains this lockfile, and fscan has no commands for it. Move the package with %s.",
			p.manager.Name, p.manager.Program), true
	case len(e.bundled) > 0:
		bundler := p.label(Bundler(p.graph, p.dependents, e.bundled[0].From))
		return byHand("A copy is bundled inside %s, and moves only when that package is upgraded.", bundler), true
	case losesTie && tie.IsPatch:
		return byHand("The project patches %s. Carry the patch over to %s, or drop it, as you upgrade.", step.From, step.To), true
	case losesTie:
		return byHand("%s has an entry for %s. Add the same for %s as you upgrade.", tie.Where, step.From, step.To), true
	case unusual >= 0:
		return byHand("The project asks for it as %q, which no command would keep. Change that by hand.", e.declared[unusual].Spec), true
	}
	return advice{}, false
}

// whyFix says why the manager's commands cannot be relied on, or returns "".
func (p *planner) whyFix(step *Step) string {
	e := step.edges
	inCatalog := func(d lockfile.Dependent) bool {
		_, ok := spec.Parse(d.Spec).Catalog()
		return ok
	}
	switch {
	case p.isOverridden(step):
		return fmt.Sprintf("An override holds it at %s, so that override must be raised.", step.From)
	case len(e.extended) > 0:
		return fmt.Sprintf("packageExtensions in %s adds it to %s, so that range must be raised.", e.extended[0].File, e.extended[0].Parent)
	case slices.ContainsFunc(e.declared, inCatalog):
		return "Its version is set in the workspace's catalog, so that entry must be raised."
	case len(e.pinned) > 0:
		parent, pin := p.label(e.pinned[0].From), spec.Parse(e.pinned[0].Spec).Range
		return fmt.Sprintf("%s pins it to %s. fscan fix upgrades that, and adds an override only if it must.", parent, pin)
	case len(e.unknown) > 0:
		return fmt.Sprintf("The lockfile does not say whether %s allows %s.", p.label(e.unknown[0].From), step.To)
	case slices.ContainsFunc(e.declared, p.isDeclaredTwice):
		return fmt.Sprintf("package.json has it in two sections, and %s would keep only one.", p.manager.Program)
	case p.couldUndoFix(step):
		return "Findings below it may need another version of it than " + step.To + ", which fscan fix takes into account."
	case len(e.admitting) > 0 && p.updateCommand(step.Name) == "":
		return "The declared ranges allow " + step.To + ", so only the lockfile changes."
	}
	return ""
}

// byManager raises each declaration of the package, then updates the copies that
// other packages bring in.
func (p *planner) byManager(step *Step) advice {
	if len(step.edges.declared)+len(step.edges.admitting) == 0 {
		return advice{
			commands: []string{p.manager.Program + " install"},
			note:     "Nothing in the lockfile depends on it, so refreshing the lockfile should drop it.",
		}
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
		commands, ranges = append(commands, p.addCommand(d, step.Name, raised)), append(ranges, raised.Range)
	}
	for _, d := range updated {
		commands, ranges = append(commands, p.updateCommand(d.Name)), append(ranges, spec.Parse(d.Spec).Range)
	}
	if len(updated) > 0 {
		risk = cmp.Or(risk, p.updateRisk(step))
	}
	if risk != nil {
		why := fmt.Sprintf("%s would take the highest version in range, and %s affects later ones.", p.manager.Program, risk.ID)
		return p.byFix(step, why)
	}
	if p.dropsResolutions(step) {
		commands = append(commands, "yarn install")
	}
	a := advice{commands: distinct(commands)}
	to, _ := semver.ParseLoose(step.To)
	if slices.ContainsFunc(ranges, func(r string) bool { return p.allows(r, semver.Version{Major: to.Major + 1}) }) {
		a.note = "The range allows later major versions, and this takes the highest; fscan fix takes the lowest."
	}
	return a
}

// dropsResolutions reports whether the step's commands may lose the project's overrides, or
// those that fscan fix adds. Yarn 1 does when it adds to a workspace, until the next install.
func (p *planner) dropsResolutions(step *Step) bool {
	inWorkspace := func(d lockfile.Dependent) bool { return p.graph.Packages[d.From].Dir != "." }
	mayHaveAny := len(p.settings.Overrides)+len(p.parents) > 0
	return p.graph.Format == lockfile.Yarn && mayHaveAny && slices.ContainsFunc(step.edges.declared, inWorkspace)
}

// couldUndoFix reports whether the manager's command for a parent could undo what fscan
// fix does for a package below it. express may be advised 4.20.0, while fscan fix takes it
// to 4.21.2 for a package that it pins; or an override may name the version that is to go.
func (p *planner) couldUndoFix(step *Step) bool {
	if !p.canFix() || step.malware || !p.isParent(step) {
		return false
	}
	return p.overridesNameVersions() || slices.ContainsFunc(step.edges.declared, func(d lockfile.Dependent) bool {
		operator, _ := spec.Parse(d.Spec).Style()
		return operator != "^" || p.majorParents[d.To]
	})
}

func (p *planner) isParent(step *Step) bool {
	return slices.ContainsFunc(step.copies, func(i int) bool { return p.parents[i] })
}

// overridesNameVersions reports whether an override that fscan fix adds may be for one version of the parent.
func (p *planner) overridesNameVersions() bool {
	return p.graph.Format != lockfile.NPM && p.graph.Format != lockfile.Yarn
}

func (p *planner) canFix() bool { return p.graph.Format != lockfile.Deno && p.hooks == "" }

// byFix advises fscan fix, with every flag that it may need.
func (p *planner) byFix(step *Step, why string) advice {
	if !p.canFix() {
		return p.withoutFix(step, why)
	}
	words := []string{"fscan", "fix"}
	if step.Major {
		words = append(words, "--major")
	}
	if len(step.edges.pinned)+len(step.edges.unknown) > 0 || p.isParent(step) && p.overridesNameVersions() {
		words = append(words, "--overrides")
	}
	if strings.HasPrefix(step.Name, "-") {
		words = append(words, "--package="+step.Name)
	} else {
		words = append(words, "--package", step.Name)
	}
	return advice{commands: []string{shellLine(words...)}, byFix: true, note: why}
}

// withoutFix is the one case in which commands may fall short: Deno and pnpm record no
// ranges below the project's own, and fscan fix cannot run to find them out.
func (p *planner) withoutFix(step *Step, why string) advice {
	relock := "Deno cannot update one indirect package: delete deno.lock and run deno install."
	if p.hooks != "" {
		relock = "fscan fix cannot run here, because of " + p.hooks + ". "
		if p.updateRisk(step) == nil {
			relock += "Try " + p.updateCommand(step.Name) + " and scan again; if it stays, override it to " + step.To + "."
		} else {
			relock += "Override it to " + step.To + ", since an update may take an affected version."
		}
	}
	declaredOnly := *step
	declaredOnly.edges = edges{declared: step.edges.declared}
	switch {
	case len(step.edges.indirect()) == 0:
		return advice{note: why}
	case len(step.edges.declared) == 0:
		return advice{note: relock}
	case len(step.edges.pinned) > 0 || p.whyFix(&declaredOnly) != "":
		return advice{note: why}
	}
	return advice{commands: p.byManager(&declaredOnly).commands, note: "Another package needs it too, and may keep its copy. " + relock}
}
