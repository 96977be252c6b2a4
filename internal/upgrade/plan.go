package upgrade

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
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
	// To is empty where no version is known to help. It is below From only for malware.
	To string
	// Commands are to be run in the lockfile's folder, in order. They are a promise:
	// after them only Remaining is left, whichever other steps were taken. Where that
	// cannot be promised there are none, and Note says what to do.
	Commands []string
	// Command is Commands as one line.
	Command string
	// ByFix is set when the command is fscan fix, and not the package manager's.
	ByFix bool
	// Note says in a sentence or two what the commands leave unsaid.
	Note string
	// Major is set when To is another major version, or another minor below 1.0.
	Major bool
	// Remaining lists the advisories that still apply after the step.
	Remaining []string

	known   []advisories.Advisory
	malware bool
	// copies are the package's indexes in the graph.
	copies []int
	edges  edges
}

// Plan returns one step for each need, in the same order. files is where g was read from.
func Plan(files fs.FS, g *lockfile.Graph, needs []Need) []Step {
	if len(needs) == 0 {
		return nil
	}
	p := newPlanner(files, g, needs)
	steps := make([]Step, len(needs))
	for i, need := range needs {
		steps[i] = p.aim(need)
	}
	// An inventory such as an SBOM has no manager, and so no commands. Nor has a past version, which has no files.
	if p.manager.Program == "" || files == nil {
		return steps
	}
	p.settings = ReadSettings(p.manager, files, path.Dir(g.Path))
	p.ties = ReadTies(files, path.Dir(g.Path), g)
	p.hooks = hooksOf(files, g)
	for i := range steps {
		steps[i].edges = p.sortEdges(&steps[i])
	}
	p.markParents(steps)
	for i := range steps {
		if step := &steps[i]; step.To != "" {
			a := p.advise(step)
			step.Commands, step.ByFix, step.Note = a.commands, a.byFix, a.note
			step.Command = strings.Join(a.commands, " && ")
		}
	}
	return steps
}

type planner struct {
	files    fs.FS
	graph    *lockfile.Graph
	manager  project.Manager
	settings Settings
	ties     Ties
	// hooks names the code that keeps fscan fix from running the manager, if there is any.
	hooks string
	// named holds the indexes of the registry packages that have a need's name.
	named map[string][]int
	// copies holds the same by name and version.
	copies     map[[2]string][]int
	dependents [][]lockfile.Dependent
	// parents holds the packages that fscan fix may upgrade for the sake of one
	// below them, and majorParents those that it may take to a new major version.
	parents, majorParents map[int]bool

	// These remember answers by name.
	versions, seen map[string][]string
	manifests      map[string]doctree.Node
	ranges         map[string]semver.Range
	// risks remembers updateRisk by name, since a package may have many versions.
	risks map[string]*advisories.Advisory
}

func newPlanner(files fs.FS, g *lockfile.Graph, needs []Need) *planner {
	p := &planner{
		files: files, graph: g, dependents: g.Dependents(),
		named: make(map[string][]int, len(needs)), copies: map[[2]string][]int{},
		versions: map[string][]string{}, seen: map[string][]string{},
		manifests: map[string]doctree.Node{}, ranges: map[string]semver.Range{}, risks: map[string]*advisories.Advisory{},
	}
	p.manager = project.WriterOf(g.Format, g.Path)
	for _, need := range needs {
		p.named[need.Name] = nil
	}
	for i := range g.Packages {
		pkg := &g.Packages[i]
		if copies, needed := p.named[pkg.Name]; needed && pkg.Source == lockfile.Registry {
			p.named[pkg.Name] = append(copies, i)
			p.copies[[2]string{pkg.Name, pkg.Version}] = append(p.copies[[2]string{pkg.Name, pkg.Version}], i)
		}
	}
	return p
}

// aim chooses a need's target.
func (p *planner) aim(need Need) Step {
	step := Step{Name: need.Name, From: need.Version, known: need.Known, copies: p.copies[[2]string{need.Name, need.Version}]}
	step.To, step.Remaining = Target(need.Version, need.Known)
	step.malware = IsMalware(need.Version, need.Known)
	if step.malware && (step.To == "" || IsMajor(step.From, step.To)) {
		step.To = cmp.Or(nearestUnlisted(need.Version, p.seenVersions(need.Name), need.Known), step.To)
		step.Remaining = affecting(cmp.Or(step.To, step.From), need.Known)
	}
	step.Major = IsMajor(step.From, step.To)
	return step
}

// seenVersions lists the versions of a package that are locked, or at which a range such as ^1.2.0 starts.
func (p *planner) seenVersions(name string) []string {
	if p.graph.Format == lockfile.Installed {
		return nil // Malware may have forged the manifests in node_modules.
	}
	if _, ok := p.seen[name]; !ok {
		p.seen[name] = slices.Clone(p.lockedVersions(name))
		for _, text := range p.rangesOn(p.named[name]) {
			p.seen[name] = append(p.seen[name], strings.TrimLeft(text, "^~"))
		}
	}
	return p.seen[name]
}

// lockedVersions lists the versions of a package in the lockfile, each once.
func (p *planner) lockedVersions(name string) []string {
	if _, ok := p.versions[name]; !ok {
		for _, i := range p.named[name] {
			p.versions[name] = append(p.versions[name], p.graph.Packages[i].Version)
		}
		p.versions[name] = distinct(p.versions[name])
	}
	return p.versions[name]
}

// markParents finds the packages above each that may be pinned.
func (p *planner) markParents(steps []Step) {
	var all, major []int
	for i := range steps {
		step := &steps[i]
		if step.To == "" || step.malware {
			continue
		}
		for _, d := range slices.Concat(step.edges.pinned, step.edges.unknown) {
			all = append(all, d.From)
			if step.Major {
				major = append(major, d.From)
			}
		}
	}
	p.parents, p.majorParents = p.withAncestors(all), p.withAncestors(major)
}

func (p *planner) withAncestors(start []int) map[int]bool {
	found := map[int]bool{}
	for _, i := range lockfile.Above(p.dependents, start, lockfile.AnyEdge) {
		found[i] = true
	}
	return found
}

// Bundler returns the nearest package at or above index that is not itself bundled.
func Bundler(g *lockfile.Graph, dependents [][]lockfile.Dependent, index int) int {
	if !g.Packages[index].Bundled {
		return index
	}
	leadsToBundled := func(_ int, d lockfile.Dependency) bool { return g.Packages[d.To].Bundled }
	for _, i := range lockfile.Above(dependents, []int{index}, leadsToBundled) {
		if !g.Packages[i].Bundled {
			return i
		}
	}
	return index
}
