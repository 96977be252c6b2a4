package upgrade

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// Need is one installed version that has findings.
type Need struct {
	Name, Version string
	// Known holds every confirmed advisory for Name, whatever versions it affects.
	Known []advisories.Advisory
}

// Step is what to do about one Need.
type Step struct {
	Name, From string
	// To is empty where no version is known to help.
	To string
	// Commands are to be run in the lockfile's folder, in order. There are none where none can do it.
	Commands []string
	// Command is Commands as one line.
	Command string
	// ByFix is set when the command is fscan fix, and not the package manager's.
	ByFix bool
	// Note is one short sentence on what the command leaves unsaid.
	Note string
	// Major is set when To is another major version, or another minor below 1.0.
	Major bool
	// Remaining lists the advisories that still apply after the step.
	Remaining []string

	// dependents are the edges that lead to a copy of the package.
	dependents []lockfile.Dependent
}

// Plan returns one step for each need, in the same order. files is where g was read from.
func Plan(files fs.FS, g *lockfile.Graph, needs []Need) []Step {
	steps := make([]Step, len(needs))
	p := planner{graph: g, byVersion: make(map[[2]string]*Step, len(needs)), ranges: map[string]semver.Range{}}
	for i, need := range needs {
		to, remaining := Target(need.Version, need.Known)
		steps[i] = Step{
			Name: need.Name, From: need.Version, To: to, Remaining: remaining,
			Major: IsMajor(need.Version, to),
		}
		p.byVersion[[2]string{need.Name, need.Version}] = &steps[i]
	}
	var hasManager bool
	if p.manager, hasManager = manifest.ManagerOf(g.Format); !hasManager || len(needs) == 0 {
		return steps
	}
	p.overrides = map[string][]string{}
	for _, override := range p.manager.ReadOverrides(files, path.Dir(g.Path)) {
		p.overrides[override.Name] = append(p.overrides[override.Name], override.Spec)
	}
	p.dependents = g.Dependents()
	for i, edges := range p.dependents {
		if step := p.stepFor(i); step != nil {
			step.dependents = append(step.dependents, edges...)
		}
	}
	for i := range steps {
		slices.SortStableFunc(steps[i].dependents, func(a, b lockfile.Dependent) int { return a.From - b.From })
	}
	for i := range steps {
		step := &steps[i]
		step.Commands, step.Note = p.advise(step, needs[i])
		step.Command = strings.Join(step.Commands, " && ")
	}
	return steps
}

type planner struct {
	graph      *lockfile.Graph
	manager    manifest.Manager
	dependents [][]lockfile.Dependent
	// overrides holds the specs that the project forces, by package name.
	overrides map[string][]string
	byVersion map[[2]string]*Step
	ranges    map[string]semver.Range
}

// stepFor returns the step that concerns a package of the graph, or nil.
func (p *planner) stepFor(index int) *Step {
	if pkg := &p.graph.Packages[index]; pkg.Source == lockfile.Registry {
		return p.byVersion[[2]string{pkg.Name, pkg.Version}]
	}
	return nil
}
