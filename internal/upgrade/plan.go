package upgrade

import (
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// Need is one installed version that has findings.
type Need struct {
	Name, Version string
	// Known holds every confirmed advisory for Name, whatever versions it affects.
	Known []advisories.Advisory
	// Overrides holds the specs that the project's overrides or resolutions give for Name.
	Overrides []string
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
	dependents []Dependent
}

// Dependent is an edge of the graph together with where it starts.
type Dependent struct {
	lockfile.Dependency
	// From indexes Graph.Packages.
	From int
	// Direct is set when From is the project or one of its workspaces.
	Direct bool
}

// Plan returns one step for each need, in the same order.
func Plan(g *lockfile.Graph, needs []Need) []Step {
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
	if len(needs) > 0 {
		p.findDependents()
	}
	for i := range steps {
		step := &steps[i]
		step.Commands, step.Note = p.advise(step, needs[i])
		step.Command = strings.Join(step.Commands, " && ")
	}
	return steps
}

type planner struct {
	graph     *lockfile.Graph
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

func (p *planner) findDependents() {
	packages := p.graph.Packages
	stepOf := make([]*Step, len(packages))
	for i := range packages {
		stepOf[i] = p.stepFor(i)
	}
	isRoot := make([]bool, len(packages))
	for _, root := range p.graph.Roots {
		isRoot[root] = true
	}
	for from := range packages {
		for _, d := range packages[from].Dependencies {
			if step := stepOf[d.To]; step != nil {
				// A linked workspace stays direct in a graph narrowed to other roots.
				direct := isRoot[from] || packages[from].Source == lockfile.Workspace && packages[from].Dir != ""
				step.dependents = append(step.dependents, Dependent{Dependency: d, From: from, Direct: direct})
			}
		}
	}
}
