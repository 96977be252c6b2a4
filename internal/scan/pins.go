package scan

import (
	"context"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// pinned is the exact versions that one file asks for, and that no lockfile answers.
type pinned struct {
	input *input
	graph *lockfile.Graph
	// before is what the ref of Options.Since locked or pinned in that project.
	before []*lockfile.Graph
}

// pinsOfLockfile returns the pins that a lockfile lacks, in the workspaces that the scan chooses.
func (s *Selection) pinsOfLockfile(in *input, v view) []pinned {
	if v.chosen == nil || len(v.whole.Pins) == 0 {
		return nil
	}
	before := slices.Clone(v.before)
	for _, old := range v.before {
		before = append(before, old.Pins...)
	}
	var list []pinned
	for _, g := range v.whole.Pins {
		isChosen := slices.ContainsFunc(v.chosen.Roots, func(root int) bool {
			return path.Join(path.Dir(in.name), v.chosen.Packages[root].Dir) == path.Dir(g.Path)
		})
		if isChosen && !discover.Skips(in.policy.Exclude(), g.Path) {
			file := &input{target: in.target, root: in.root, name: g.Path, path: s.pathOf(in, g.Path), policy: in.policy}
			list = append(list, pinned{input: file, graph: g, before: before})
		}
	}
	return list
}

// pinsOfManifests returns the pins of the manifests of t that belong to no lockfile.
// Nothing may ever install those, as with a fixture's, so only malware counts.
func (s *Selection) pinsOfManifests(t *target, manifests []*project.Manifest, lockedWorkspaces map[string]bool) []pinned {
	if len(s.options.Workspaces) > 0 {
		return nil
	}
	workspaces := workspaceNames(manifests)
	isWorkspace := func(name string) bool { return workspaces[name] || lockedWorkspaces[name] }
	var list []pinned
	for _, m := range manifests {
		if g := lockfile.PinsOf(m, isWorkspace); len(g.Packages) > len(g.Roots) {
			in := s.newInput(t, m.Path)
			in.onlyMalware = true
			list = append(list, pinned{input: in, graph: g})
		}
	}
	return list
}

// hasPins reports whether a selection with no lockfile still has something to match.
func (s *Selection) hasPins() bool {
	var found survey
	s.addUncoveredManifests(nil, &found)
	return len(found.pins) > 0
}

// workspaceNames returns the names of those manifests that another of them has as a workspace.
func workspaceNames(manifests []*project.Manifest) map[string]bool {
	names := map[string]bool{}
	for _, owner := range manifests {
		globs, _ := project.WorkspacesOf(owner.Document.Get("workspaces")) // Past the limits there are none.
		if len(globs) == 0 {
			continue
		}
		isMember := globs.Matcher()
		for _, m := range manifests {
			if dir, isBelow := within(path.Dir(owner.Path), path.Dir(m.Path)); isBelow && isMember(dir) {
				names[m.Name] = true
			}
		}
	}
	return names
}

// judgePins gives a verdict to each file whose pins an advisory affects.
func (s *Scanner) judgePins(ctx context.Context, list []pinned) ([]*verdict, error) {
	var verdicts []*verdict
	judged := map[string]bool{}
	for _, p := range list {
		if judged[p.input.path] {
			continue // Several lockfiles of one project lack the same pins.
		}
		judged[p.input.path] = true
		v := view{whole: p.graph, chosen: p.graph}
		found, err := s.match(p.input, v)
		if err != nil {
			return nil, err
		}
		if len(found.packages) == 0 {
			continue
		}
		before, err := s.matchBefore(ctx, p.input, p.before, found)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, s.conclude(p.input, s.options.folder(p.input.root, nil), v, found, before))
	}
	return verdicts, nil
}
