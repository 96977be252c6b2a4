package upgrade

import (
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// edges are those that lead to a step's package, by what it takes to move each.
type edges struct {
	// declared start at the project or one of its workspaces.
	declared []lockfile.Dependent
	// admitting ask for a range that allows the target, and pinned for one that does not.
	admitting, pinned []lockfile.Dependent
	// unknown have no range in the lockfile, which is how pnpm and Deno write theirs.
	unknown []lockfile.Dependent
	// bundled lead to a copy that ships inside another package.
	bundled []lockfile.Dependent
	// extended are added by the project's packageExtensions.
	extended []Extension
	// overrides keep the version where it is.
	overrides []project.Override
}

func (e edges) isUnused() bool { return len(e.declared)+len(e.indirect()) == 0 }

func (e edges) indirect() []lockfile.Dependent {
	return slices.Concat(e.admitting, e.pinned, e.unknown)
}

func (p *planner) sortEdges(step *Step) (e edges) {
	to, ok := semver.ParseLoose(step.To)
	if !ok {
		return e
	}
	holds, overrides := p.holders.Of(step.copies)
	e.overrides = overrides
	slices.SortStableFunc(holds, func(a, b Hold) int { return a.From - b.From })
	for _, hold := range holds {
		d := hold.Dependent
		allowed, known := p.parseRange(spec.Parse(d.Spec).Range)
		switch {
		case hold.By == ByProject:
			e.declared = append(e.declared, d)
		case hold.By == ByBundle:
			e.bundled = append(e.bundled, d)
		case hold.By == ByExtension:
			e.extended = append(e.extended, hold.Extension)
		case !known:
			e.unknown = append(e.unknown, d)
		case allowed.Allows(to):
			e.admitting = append(e.admitting, d)
		default:
			e.pinned = append(e.pinned, d)
		}
	}
	// Beside another declaration, a peer range does not decide what is installed.
	e.declared = slices.DeleteFunc(e.declared, func(d lockfile.Dependent) bool {
		return d.Kind == lockfile.Peer && slices.ContainsFunc(p.graph.Packages[d.From].Dependencies, func(other lockfile.Dependency) bool {
			return other.Name == d.Name && other.Kind != lockfile.Peer
		})
	})
	return e
}

// isOverridden reports whether an override stands in the way of the manager's commands.
func (p *planner) isOverridden(step *Step) bool {
	from, _ := semver.ParseLoose(step.From)
	to, _ := semver.ParseLoose(step.To)
	for _, override := range step.edges.overrides {
		// A declared range has to keep step with its override.
		if len(step.edges.declared) > 0 || !p.allows(spec.Parse(override.Spec).Range, to) {
			return true
		}
	}
	// Nothing else puts a version outside the range that asks for it.
	return slices.ContainsFunc(slices.Concat(step.edges.declared, step.edges.indirect()), func(d lockfile.Dependent) bool {
		allowed, known := p.parseRange(spec.Parse(d.Spec).Range)
		return known && !allowed.Allows(from) && d.Kind != lockfile.Peer
	})
}

// isDeclaredTwice reports whether a manifest has the package in two sections, of
// which the managers' commands keep one. They all keep a peer beside a development dependency.
func (p *planner) isDeclaredTwice(d lockfile.Dependent) bool {
	manifest := p.manifestOf(d)
	sections := slices.DeleteFunc([]string{"dependencies", "optionalDependencies", "devDependencies", "peerDependencies"},
		func(section string) bool { return manifest.Get(section).Get(d.Name).Text() == "" })
	return len(sections) > 1 && sections[0] != "devDependencies"
}

// isLockedForPNPM reports whether an edge is to pnpm itself or one of its configDependencies.
// The graph has those as development dependencies, which pnpm add would really make them.
func (p *planner) isLockedForPNPM(d lockfile.Dependent) bool {
	if p.graph.Format != lockfile.PNPM || d.Kind != lockfile.Development {
		return false
	}
	manifest := p.manifestOf(d)
	return manifest.Exists() && !manifest.Get("devDependencies").Get(d.Name).Exists()
}

func (p *planner) manifestOf(d lockfile.Dependent) doctree.Node {
	dir := path.Join(path.Dir(p.graph.Path), p.graph.Packages[d.From].Dir)
	return project.Place{File: project.FileName}.Read(p.files, dir)
}

func (p *planner) allows(text string, version semver.Version) bool {
	allowed, ok := p.parseRange(text)
	return ok && allowed.Allows(version)
}

// parseRange takes no empty text for a range, since that is a request which the lockfile leaves out.
func (p *planner) parseRange(text string) (semver.Range, bool) {
	allowed, ok := p.ranges.Parse(text)
	return allowed, ok && text != ""
}

func (p *planner) label(index int) string {
	pkg := &p.graph.Packages[index]
	if pkg.Source != lockfile.Registry {
		return pkg.Name
	}
	return pkg.Name + "@" + pkg.Version
}
