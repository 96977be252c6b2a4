package upgrade

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
)

// Need is one installed version that has findings.
type Need struct {
	Name, Version string
	// Known holds every confirmed advisory for Name, whatever versions it affects.
	Known []advisories.Advisory
	// Supported is set for Node.js: the first version of each line that still gets fixes.
	Supported []semver.Version
}

// Step is what to do about one Need.
type Step struct {
	Name, From string
	// To is empty where no version is known to help. It is below From only for malware.
	To string
	// Commands are to be run in the lockfile's folder, in order. After the manager's,
	// only Remaining is left, whichever other steps were taken; fscan fix does as much, or
	// says what it needs. Where there are none, Notes say what to do.
	Commands []string
	// Command is Commands as one line.
	Command string
	// ByFix is set when the command is fscan fix, and not the package manager's.
	ByFix bool
	// FixCannotRun is set where fscan fix does not work on the project.
	FixCannotRun bool
	// Notes hold what the commands leave unsaid.
	Notes []facts.Advice
	// Major is set when To is another major version, or another minor below 1.0.
	Major bool
	// Remaining lists the advisories of From that still apply after the step.
	Remaining []string
	// Brings is set for a trade: the advisories that To has and From lacks.
	Brings []advisories.Advisory

	// onward is a trade that clears more once a safe To is reached, or "".
	onward  string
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
	p := newPlanner(g, needs)
	steps := make([]Step, len(needs))
	for i, need := range needs {
		steps[i] = p.aim(need)
	}
	// An inventory such as an SBOM has no manager, and so no commands. Nor has a past version, which has no files.
	if p.manager.Program == "" || files == nil {
		return steps
	}
	p.files = project.FilesOf(files)
	p.settings = ReadSettings(p.manager, p.files, path.Dir(g.Path))
	p.ties = ReadTies(p.files, path.Dir(g.Path), g)
	p.hooks = hooksOf(p.files, g)
	p.peerUsers = findPeerUsers(g)
	p.holders = NewHolders(p.manager, p.settings, g, p.dependents)
	for i := range steps {
		steps[i].edges = p.sortEdges(&steps[i])
	}
	p.abovePinned = p.findAbovePinned(steps)
	for i := range steps {
		if step := &steps[i]; step.To != "" {
			r := p.advise(step)
			step.Commands = r.commands
			step.Command = strings.Join(r.commands, " && ")
			step.ByFix = r.byFix
			step.FixCannotRun = !p.canFix()
			step.Notes = append(r.notes, step.Notes...)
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
	holders    *Holders
	peerUsers  map[string]int
	// abovePinned holds the packages that lead to one whose parent may not allow its target.
	abovePinned map[int]bool

	// These remember answers by name.
	versions, seen map[string][]string
	ranges         semver.Ranges
	// risks remembers updateRisk by name, since a package may have many versions.
	risks map[string]*advisories.Advisory
}

func newPlanner(g *lockfile.Graph, needs []Need) *planner {
	p := &planner{
		graph: g, dependents: g.Dependents(),
		named: make(map[string][]int, len(needs)), copies: map[[2]string][]int{},
		versions: map[string][]string{}, seen: map[string][]string{},
		ranges: semver.Ranges{}, risks: map[string]*advisories.Advisory{},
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
	if to := supportedTarget(need.Version, need.Known, need.Supported); to != "" {
		step.To, step.Remaining = to, affectingBoth(need.Version, to, need.Known)
	}
	step.malware = IsMalware(need.Version, need.Known)
	if step.malware && (step.To == "" || IsMajor(step.From, step.To) || Obstacle(step.From, step.To, need.Known) != nil) {
		step.To = cmp.Or(nearestUnlisted(need.Version, p.seenVersions(need.Name), need.Known), step.To)
		step.Remaining = affectingBoth(step.From, cmp.Or(step.To, step.From), need.Known)
	}
	step.Major = IsMajor(step.From, step.To)
	if step.To == "" {
		return step
	}
	step.Brings = Brings(step.From, step.To, need.Known)
	if len(step.Remaining) > 0 && len(step.Brings) == 0 && !step.malware {
		if step.onward = RuleFor(step.From, need.Known).bestTrade(); step.onward != "" {
			step.Notes = []facts.Advice{step.trade(facts.AdviceTradeOnward, step.onward)}
		}
	}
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
		p.versions[name] = lists.Distinct(p.versions[name])
	}
	return p.versions[name]
}

// findAbovePinned finds the packages above each that may be pinned.
func (p *planner) findAbovePinned(steps []Step) map[int]bool {
	var parents []int
	for i := range steps {
		if steps[i].malware {
			continue
		}
		for _, d := range slices.Concat(steps[i].edges.pinned, steps[i].edges.unknown) {
			parents = append(parents, d.From)
		}
	}
	found := map[int]bool{}
	for _, index := range lockfile.Above(p.dependents, parents, lockfile.AnyEdge) {
		found[index] = true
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
