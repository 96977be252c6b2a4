package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

const rotateSecrets = "rotate every secret on the machines that installed it"

func (p *planner) advise(step *Step, need Need) (command, note string) {
	switch {
	case step.Malware:
		return p.adviseOnMalware(step, need)
	case step.To == "":
		return "", "No fixed version is known."
	}
	return p.adviseUpgrade(step)
}

func (p *planner) adviseOnMalware(step *Step, need Need) (command, note string) {
	if step.To != "" {
		// fscan fix never touches malware, so it cannot be the advice.
		if command, _ = p.adviseUpgrade(step); strings.Contains(command, fixCommandName) {
			command = ""
		}
		return command, fmt.Sprintf("Malware: leave %s for %s, and %s.", step.From, step.To, rotateSecrets)
	}
	if wasHijacked(need) {
		return "", fmt.Sprintf("Malware: remove it, or move to a version that the advisory does not name, and %s.", rotateSecrets)
	}
	var commands []string
	for _, d := range step.Dependents {
		if !d.Direct {
			return "", fmt.Sprintf("Malware: remove %s, which brings it in, and %s.", p.label(d.From), rotateSecrets)
		}
		commands = append(commands, removeCommand(p.graph, d))
	}
	return joinCommands(commands), "Malware: remove it, and " + rotateSecrets + "."
}

// wasHijacked reports whether the malware advisories spare some versions.
func wasHijacked(need Need) bool {
	return !slices.ContainsFunc(need.Known, func(a advisories.Advisory) bool {
		return a.Malware && slices.ContainsFunc(a.Ranges, func(r advisories.Range) bool {
			return r.To == "" && (r.From == "" || r.From == "0" || r.From == "0.0.0")
		})
	})
}

// adviseUpgrade moves each declaration of the package, then the copies that
// other packages bring in.
func (p *planner) adviseUpgrade(step *Step) (command, note string) {
	if len(step.Dependents) == 0 {
		return refreshCommand(p.graph), "Nothing in the lockfile depends on it, so refreshing the lockfile should drop it."
	}
	from, _ := semver.ParseLoose(step.From)
	to, _ := semver.ParseLoose(step.To)
	var commands []string
	var movable, pinning, unsure []Dependent
	for _, d := range step.Dependents {
		request := ParseRequest(d.Spec)
		allowed, known := p.parseRange(request.Range)
		admits := known && allowed.Allows(to)
		_, inCatalog := request.Catalog()
		switch {
		case p.graph.Packages[d.To].Bundled && !d.Direct:
			note = fmt.Sprintf("A copy is bundled inside %s, and moves only when that package is upgraded.", p.label(Bundler(p.graph, d.From)))
		case inCatalog:
			return p.fixCommand(step, step.Major), "Its version is set in the workspace's catalog, so that entry must be raised."
		case known && !allowed.Allows(from) && d.Kind != lockfile.Peer:
			return p.fixCommand(step, step.Major), fmt.Sprintf("An override holds it at %s, so that override must be raised.", step.From)
		case d.Direct && d.Kind == lockfile.Peer && declaresTwice(step, d):
			// The other declaration decides what is installed.
		case d.Direct && admits && !request.isPlain() && updateCommand(p.graph, d.Name) != "":
			movable = append(movable, d)
		case d.Direct:
			commands = append(commands, addCommand(p.graph, d, step))
		case admits:
			movable = append(movable, d)
		case known || step.Major:
			pinning = append(pinning, d)
		default:
			unsure = append(unsure, d)
		}
	}
	if len(pinning) > 0 {
		note = p.explainPin(step, pinning[0])
		if len(commands) == 0 {
			return p.fixCommand(step, false), note
		}
		return joinCommands(commands), note
	}
	sameName := func(a, b Dependent) bool { return a.Name == b.Name }
	for _, d := range slices.CompactFunc(append(movable, unsure...), sameName) {
		update := updateCommand(p.graph, d.Name)
		switch {
		case update != "":
			commands = append(commands, update)
		case p.graph.Format == lockfile.Deno:
			note = "Deno cannot update one indirect package: delete deno.lock and run deno install."
		default:
			return p.fixCommand(step, step.Major), "The declared ranges allow " + step.To + ", so only the lockfile changes."
		}
	}
	if note == "" && len(unsure) > 0 {
		note = fmt.Sprintf("If %s pins it, this changes nothing: run fscan fix.", p.label(unsure[0].From))
	}
	return joinCommands(commands), note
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

func declaresTwice(step *Step, d Dependent) bool {
	return slices.ContainsFunc(step.Dependents, func(other Dependent) bool {
		return other.From == d.From && other.Name == d.Name && other.Kind != d.Kind
	})
}

func (p *planner) explainPin(step *Step, d Dependent) string {
	parent := p.label(d.From)
	pin := parent + " pins it to " + ParseRequest(d.Spec).Range
	if d.Spec == "" {
		pin = parent + " is unlikely to allow " + step.To
	}
	if other := p.stepFor(d.From); other != nil && other.To != "" {
		return fmt.Sprintf("%s, so first upgrade %s to %s, which it needs anyway.", pin, other.Name, other.To)
	}
	return fmt.Sprintf("%s, so %s must be upgraded.", pin, p.graph.Packages[d.From].Name)
}

// Bundler returns the nearest package at or above index that is not itself bundled.
func Bundler(g *lockfile.Graph, index int) int {
	seen := map[int]bool{index: true}
	for queue := []int{index}; len(queue) > 0; queue = queue[1:] {
		if !g.Packages[queue[0]].Bundled {
			return queue[0]
		}
		leadsHere := func(d lockfile.Dependency) bool { return d.To == queue[0] }
		for from := range g.Packages {
			if slices.ContainsFunc(g.Packages[from].Dependencies, leadsHere) && !seen[from] {
				seen[from] = true
				queue = append(queue, from)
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
