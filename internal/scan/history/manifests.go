package history

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// This file follows each package.json: what it pinned that no lockfile had, and when no lockfile covered it.

// workspacePlaces holds, by the name of a file, the sections of it that may list workspaces.
var workspacePlaces = func() map[string]map[string]project.Place {
	places := map[string]map[string]project.Place{}
	for _, manager := range project.Managers {
		for _, place := range manager.Workspaces {
			if places[place.File] == nil {
				places[place.File] = map[string]project.Place{}
			}
			places[place.File][strings.Join(place.Keys, ".")] = place
		}
	}
	return places
}()

// namesWorkspaces is true of package.json, and of the other files that may list workspaces.
func namesWorkspaces(base string) bool { return workspacePlaces[base] != nil }

// readManifest reads a file that names workspaces. One that is malformed pins nothing, and may need anything.
func (s *search) readManifest(v *version, content []byte) error {
	base := path.Base(v.path)
	file := fstest.MapFS{base: {Data: content}}
	for _, place := range workspacePlaces[base] {
		if globs, err := project.WorkspacesOf(place.Read(file, ".")); err == nil && len(globs) > 0 {
			v.hasWorkspace = globs.Matcher()
		}
	}
	if base != project.FileName {
		return nil
	}
	if m, err := project.Read(file, base); err == nil {
		v.needsNothing = !m.HasDependencies()
	}
	pins, err := lockfile.ReadPins(file, base)
	if err != nil {
		return nil //nolint:nilerr // Nothing installs from it, and a time without a lockfile is still told of.
	}
	return s.matchVersion(v, pins)
}

// lockedFolder is a folder that had a lockfile in some commit, with the timelines of its files.
type lockedFolder struct {
	lockfiles, workspaceLists [][]*version
}

func (s *search) lockedFolders() map[string]*lockedFolder {
	folders := map[string]*lockedFolder{}
	for _, name := range s.paths(discover.IsLockfile) {
		dir := path.Dir(name)
		if folders[dir] == nil {
			folders[dir] = &lockedFolder{}
		}
		folders[dir].lockfiles = append(folders[dir].lockfiles, s.timeline(s.changes[name]))
	}
	for _, name := range s.paths(namesWorkspaces) {
		if folder := folders[path.Dir(name)]; folder != nil {
			folder.workspaceLists = append(folder.workspaceLists, s.timeline(s.changes[name]))
		}
	}
	return folders
}

// covering returns a function that lists the lockfiles of a commit that speak for the manifest in dir:
// those beside it, and those of a folder above that has it as a workspace. The list lasts until the next call.
func covering(folders map[string]*lockedFolder, dir string) func(commit int) []*version {
	type candidate struct {
		*lockedFolder
		// member is the path from that folder to dir.
		member string
		// isNamed remembers the answer of each list of workspaces.
		isNamed map[*version]bool
	}
	var candidates []candidate
	for above, member := dir, "."; ; above, member = path.Dir(above), path.Join(path.Base(above), member) {
		if folders[above] != nil {
			candidates = append(candidates, candidate{folders[above], member, map[*version]bool{}})
		}
		if above == "." {
			break
		}
	}
	var found []*version
	return func(commit int) []*version {
		found = found[:0]
		for _, c := range candidates {
			isWorkspace := func(timeline []*version) bool {
				list := timeline[commit]
				if _, isKnown := c.isNamed[list]; !isKnown {
					c.isNamed[list] = list != nil && list.hasWorkspace != nil && list.hasWorkspace(c.member)
				}
				return c.isNamed[list]
			}
			if c.member != "." && !slices.ContainsFunc(c.workspaceLists, isWorkspace) {
				continue
			}
			for _, timeline := range c.lockfiles {
				if timeline[commit] != nil {
					found = append(found, timeline[commit])
				}
			}
		}
		return found
	}
}

func (s *search) visitManifests(ctx context.Context) error {
	folders := s.lockedFolders()
	for _, name := range s.paths(func(base string) bool { return base == project.FileName }) {
		if s.skips(name) {
			continue
		}
		dir := path.Dir(name)
		timeline := s.timeline(s.changes[name])
		s.noteUnreadable(name, timeline)
		lockfilesIn := covering(folders, dir)
		isUnlocked := make([]bool, len(timeline))
		isEverLocked := false
		for commit, v := range timeline {
			if v == nil || v.isFaulty() {
				continue
			}
			lockfiles := lockfilesIn(commit)
			isUnlocked[commit] = len(lockfiles) == 0 && !v.needsNothing
			isEverLocked = isEverLocked || len(lockfiles) > 0
			timeline[commit] = v.pinsBeyond(lockfiles)
		}
		// As in a plain scan, a folder below that is never locked while others are is most likely a fixture.
		s.noteUnlocked(name, isUnlocked, dir == "." || isEverLocked || len(folders) == 0)
		if err := s.visitPins(ctx, name, timeline); err != nil {
			return err
		}
	}
	return nil
}

// pinsBeyond returns a manifest with only the affected pins that the lockfiles lack, or nil if it has none.
func (v *version) pinsBeyond(lockfiles []*version) *version {
	if len(v.affected) == 0 || slices.Contains(lockfiles, unread) {
		return nil
	}
	pins := maps.Clone(v.affected)
	for _, locked := range lockfiles {
		maps.DeleteFunc(pins, func(r release, _ lockfile.Scope) bool { return locked.holds(r) })
	}
	if len(pins) == 0 {
		return nil
	}
	return &version{affected: pins, hasGraph: true}
}

// visitPins passes on a manifest only if it has a pin to tell of.
func (s *search) visitPins(ctx context.Context, name string, timeline []*version) error {
	if !slices.ContainsFunc(releasesIn(timeline), func(r release) bool { return len(s.follow(r, timeline).Periods) > 0 }) {
		return nil
	}
	for _, v := range s.representatives(name, timeline) {
		if err := s.visitInProject(ctx, v); err != nil {
			return err
		}
	}
	return nil
}
