package inputs

import (
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/scan/since"
	"github.com/fscan-dev/fscan/lockfile"
)

// pinsOfLockfile returns the pins that a lockfile lacks, in the workspaces that the scan chooses.
func (s *Selection) pinsOfLockfile(in *Input) []*Input {
	if in.Chosen == nil || len(in.Whole.Pins) == 0 {
		return nil
	}
	var ref *since.Comparison
	if in.Ref != nil {
		// A pin is not new if the ref had locked or pinned it.
		ref = &since.Comparison{Base: in.Ref.Base, Before: slices.Clone(in.Ref.Before)}
		for _, old := range in.Ref.Before {
			ref.Before = append(ref.Before, old.Pins...)
		}
	}
	var list []*Input
	for _, g := range in.Whole.Pins {
		isChosen := slices.ContainsFunc(in.Chosen.Roots, func(root int) bool {
			return path.Join(path.Dir(in.Name), in.Chosen.Packages[root].Dir) == path.Dir(g.Path)
		})
		if isChosen && !discover.Skips(in.Policy.Exclude(), g.Path) {
			pins := in.withPins(g)
			pins.Ref = ref
			list = append(list, pins)
		}
	}
	return list
}

// withPins returns the input for the pins of a manifest in the project of in.
func (in *Input) withPins(g *lockfile.Graph) *Input {
	s := in.selection
	return &Input{
		Kind: Pins, Root: in.Root, Name: g.Path, Path: s.pathOf(in, g.Path), Policy: in.Policy,
		Whole: g, Chosen: g, Files: s.options.Folder(in.Root, nil), target: in.target, selection: s,
	}
}

// HasPins reports whether a selection with no lockfile still has something to match.
func (s *Selection) HasPins() bool { return len(s.addUncoveredManifests(nil, &notices.List{})) > 0 }

// pinsOfManifests returns the pins of the manifests of t that belong to no lockfile.
// Nothing may ever install those, as with a fixture's, so only malware counts.
func (s *Selection) pinsOfManifests(t *target, manifests []*project.Manifest, lockedWorkspaces map[string]bool) []*Input {
	if len(s.options.Workspaces) > 0 {
		return nil
	}
	workspaces := workspaceNames(manifests)
	isWorkspace := func(name string) bool { return workspaces[name] || lockedWorkspaces[name] }
	var list []*Input
	for _, m := range manifests {
		if g := lockfile.PinsOf(m, isWorkspace); len(g.Packages) > len(g.Roots) {
			in := s.newInput(t, m.Path).withPins(g)
			in.OnlyMalware = true
			list = append(list, in)
		}
	}
	return list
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
			if dir, isBelow := paths.Within(path.Dir(owner.Path), path.Dir(m.Path)); isBelow && isMember(dir) {
				names[m.Name] = true
			}
		}
	}
	return names
}
