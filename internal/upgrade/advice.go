package upgrade

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

func (p *planner) advise(step *Step, need Need) (commands []string, note string) {
	if step.To == "" {
		return nil, ""
	}
	commands, note = p.adviseUpgrade(step, need)
	if !slices.ContainsFunc(need.Known, func(a advisories.Advisory) bool { return a.Malware && a.Affects(need.Version) }) {
		return commands, note
	}
	// fscan fix never touches malware, so it cannot be the advice.
	if step.ByFix {
		commands, step.ByFix = nil, false
	}
	return commands, fmt.Sprintf("Malware: leave %s for %s, and rotate every secret on the machines that installed it.", step.From, step.To)
}

// adviseUpgrade moves each declaration of the package, then the copies that
// other packages bring in.
func (p *planner) adviseUpgrade(step *Step, need Need) (commands []string, note string) {
	if len(step.dependents) == 0 {
		return []string{p.manager.Program + " install"}, "Nothing in the lockfile depends on it, so refreshing the lockfile should drop it."
	}
	if p.isOverridden(step) {
		return p.fixCommand(step, step.Major), fmt.Sprintf("An override holds it at %s, so that override must be raised.", step.From)
	}
	to, _ := semver.ParseLoose(step.To)
	var ranges []string
	var movable, pinning, unsure []lockfile.Dependent
	for _, d := range step.dependents {
		request := ParseRequest(d.Spec)
		allowed, known := p.parseRange(request.Range)
		admits := known && allowed.Allows(to)
		_, inCatalog := request.Catalog()
		switch {
		case p.graph.Packages[d.To].Bundled && !d.Direct:
			note = fmt.Sprintf("A copy is bundled inside %s, and moves only when that package is upgraded.", p.label(Bundler(p.graph, p.dependents, d.From)))
		case inCatalog:
			return p.fixCommand(step, step.Major), "Its version is set in the workspace's catalog, so that entry must be raised."
		case d.Direct && d.Kind == lockfile.Peer && declaresTwice(step, d):
			// The other declaration decides what is installed.
		case d.Direct && admits && !request.isPlain() && updateCommand(p.graph, d.Name) != "":
			movable, ranges = append(movable, d), append(ranges, request.Range)
		case d.Direct:
			commands = append(commands, p.addCommand(d, step))
			if d.Spec != "" {
				ranges = append(ranges, request.Raise(step.To).Range)
			}
		case admits:
			movable, ranges = append(movable, d), append(ranges, request.Range)
		case known || step.Major:
			pinning = append(pinning, d)
		default:
			// The range is not recorded. Most are carets.
			unsure, ranges = append(unsure, d), append(ranges, "^"+step.To)
		}
	}
	if len(pinning) > 0 && len(commands) == 0 {
		return p.fixCommand(step, false), p.explainPin(step, pinning[0])
	}
	if id := p.laterAdvisory(to, ranges, need.Known); id != "" && p.graph.Format != lockfile.Deno {
		return p.fixCommand(step, step.Major), fmt.Sprintf("%s would take the highest version in range, and %s affects later ones than %s.", p.manager.Program, id, step.To)
	}
	if len(pinning) > 0 {
		return distinct(commands), p.explainPin(step, pinning[0])
	}
	for _, d := range append(movable, unsure...) {
		update := p.updateFor(step, d)
		switch {
		case update != "":
			commands = append(commands, update)
		case p.graph.Format == lockfile.Deno:
			note = "Deno cannot update one indirect package: delete deno.lock and run deno install."
		case len(unsure) > 0:
			return p.fixCommand(step, step.Major), "pnpm update can pass over this copy, since the project also declares another version."
		default:
			return p.fixCommand(step, step.Major), "The declared ranges allow " + step.To + ", so only the lockfile changes."
		}
	}
	if note == "" && len(unsure) > 0 {
		note = fmt.Sprintf("If %s pins it, this changes nothing: run fscan fix.", p.label(unsure[0].From))
	}
	if note == "" && slices.ContainsFunc(ranges, func(r string) bool { return p.allows(r, semver.Version{Major: to.Major + 1}) }) {
		note = "The range allows later major versions, and this takes the highest; fscan fix takes the lowest."
	}
	return distinct(commands), note
}

// isOverridden reports whether an override stands in the way of the manager's commands.
func (p *planner) isOverridden(step *Step) bool {
	from, _ := semver.ParseLoose(step.From)
	to, _ := semver.ParseLoose(step.To)
	// A declared range has to keep step with its override.
	declared := slices.ContainsFunc(step.dependents, func(d lockfile.Dependent) bool { return d.Direct })
	for _, spec := range p.overrides[step.Name] {
		if text := ParseRequest(spec).Range; p.allows(text, from) && (declared || !p.allows(text, to)) {
			return true
		}
	}
	// Nothing else puts a version outside the range that asks for it.
	return slices.ContainsFunc(step.dependents, func(d lockfile.Dependent) bool {
		allowed, known := p.parseRange(ParseRequest(d.Spec).Range)
		return known && !allowed.Allows(from) && d.Kind != lockfile.Peer && (d.Direct || !p.graph.Packages[d.To].Bundled)
	})
}

// laterAdvisory returns an advisory that starts above to, inside one of the ranges,
// and has no fix there. A command that takes the highest version may end in it.
func (p *planner) laterAdvisory(to semver.Version, ranges []string, known []advisories.Advisory) string {
	for i := range known {
		for _, affected := range known[i].Ranges {
			start, ok := semver.ParseBound(affected.From)
			if !ok || start.Compare(to) < 0 {
				continue
			}
			start.Prerelease = ""
			fix, hasFix := semver.ParseBound(affected.Fixed)
			if slices.ContainsFunc(ranges, func(r string) bool { return p.allows(r, start) && (!hasFix || !p.allows(r, fix)) }) {
				return known[i].ID
			}
		}
	}
	return ""
}

// updateFor returns the manager's command that moves an edge within its range, if it has one.
func (p *planner) updateFor(step *Step, d lockfile.Dependent) string {
	if p.graph.Format != lockfile.PNPM || d.Direct {
		return updateCommand(p.graph, d.Name)
	}
	// pnpm 10 moves only the declared version of a name, and every pnpm raises that range.
	for _, root := range p.graph.Roots {
		for _, declared := range p.graph.Packages[root].Dependencies {
			if other := &p.graph.Packages[declared.To]; other.Name == step.Name && other.Version != step.From {
				return ""
			}
		}
	}
	// Below the project, pnpm 12 knows an alias only by its real name.
	return updateCommand(p.graph, step.Name)
}

func (p *planner) allows(text string, version semver.Version) bool {
	allowed, ok := p.parseRange(text)
	return ok && allowed.Allows(version)
}

// parseRange remembers its answers, since many dependents ask in the same words.
func (p *planner) parseRange(text string) (semver.Range, bool) {
	allowed, ok := p.ranges[text]
	if !ok && text != "" {
		if allowed, ok = semver.ParseRange(text); ok {
			p.ranges[text] = allowed
		}
	}
	return allowed, ok
}

func declaresTwice(step *Step, d lockfile.Dependent) bool {
	return slices.ContainsFunc(step.dependents, func(other lockfile.Dependent) bool {
		return other.From == d.From && other.Name == d.Name && other.Kind != d.Kind
	})
}

func (p *planner) explainPin(step *Step, d lockfile.Dependent) string {
	parent := p.label(d.From)
	pin := parent + " pins it to " + ParseRequest(d.Spec).Range
	if d.Spec == "" {
		pin = parent + " is unlikely to allow " + step.To
	}
	if other := p.stepFor(d.From); other != nil && other.To != "" {
		return fmt.Sprintf("%s, so first upgrade %s to %s, which it needs anyway.", pin, other.Name, other.To)
	}
	if step.Major {
		return fmt.Sprintf("%s, so %s must be upgraded, which may take --major.", pin, p.graph.Packages[d.From].Name)
	}
	return fmt.Sprintf("%s, so %s must be upgraded.", pin, p.graph.Packages[d.From].Name)
}

// Bundler returns the nearest package at or above index that is not itself bundled.
func Bundler(g *lockfile.Graph, dependents [][]lockfile.Dependent, index int) int {
	seen := map[int]bool{index: true}
	for queue := []int{index}; len(queue) > 0; queue = queue[1:] {
		if !g.Packages[queue[0]].Bundled {
			return queue[0]
		}
		for _, d := range dependents[queue[0]] {
			if !seen[d.From] {
				seen[d.From] = true
				queue = append(queue, d.From)
			}
		}
	}
	return index
}

func (p *planner) label(index int) string {
	pkg := &p.graph.Packages[index]
	if pkg.Source != lockfile.Registry {
		return pkg.Name
	}
	return pkg.Name + "@" + pkg.Version
}

// Advice says in a sentence or two what to do about one advisory of the step's package.
func (s Step) Advice(a advisories.Advisory) string {
	const rotate = ", then rotate every secret of the machines that installed it."
	everyVersion := slices.ContainsFunc(a.Ranges, func(r advisories.Range) bool { return r.From == "" && r.To == "" })
	clears := s.To != "" && !slices.Contains(s.Remaining, a.ID)
	switch {
	case a.Unconfirmed:
		return "No second source confirms this report yet. Read it before you act on it."
	case a.Malware && clears:
		return "This version is malware. Move " + s.Name + " to " + s.To + rotate
	case a.Malware && everyVersion:
		return "This package is malware. Remove " + s.Name + rotate
	case a.Malware:
		return "This version is malware. Remove " + s.Name + " or move to a version that the advisory does not name" + rotate
	case clears:
		return "Upgrade " + s.Name + " to " + s.To + "."
	case a.FixedIn(s.From) != "":
		return "Fixed in " + a.FixedIn(s.From) + ", but other advisories affect that version."
	}
	return "No fix is known. Replace " + s.Name + ", or ignore the advisory with a reason."
}
