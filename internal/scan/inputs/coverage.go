package inputs

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

const createLockfile = "create one with your package manager, such as: npm install --package-lock-only"

// coverage says which package.json files a lockfile speaks for.
type coverage struct {
	// folders are those of its roots and folder dependencies, below the target's.
	folders []string
	// workspaces holds the name of each workspace by its folder.
	workspaces map[string]string
	archives   []archive
}

// archive is a tarball dependency, with the locked version of each thing it needs.
type archive struct {
	name  string
	needs map[string]string
}

// packs reports whether the archive may have been made from m, and the lockfile
// has a fitting version of everything that m declares.
func (a archive) packs(m *project.Manifest) bool {
	for d := range m.Dependencies() {
		allowed, isRange := semver.ParseRange(d.Text())
		locked, isVersion := semver.ParseLoose(a.needs[d.Key()])
		if !isRange || !isVersion || !allowed.Allows(locked) {
			return false
		}
	}
	return true
}

func coverageOf(g *lockfile.Graph) coverage {
	c := coverage{folders: []string{path.Dir(g.Path)}, workspaces: map[string]string{}}
	if _, isLockfile := project.ManagerOf(g.Format); isLockfile {
		for _, root := range g.Roots[1:] {
			p := &g.Packages[root]
			c.workspaces[path.Join(c.folders[0], p.Dir)] = strings.Clone(p.Name)
		}
	}
	for i := range g.Packages {
		if p := &g.Packages[i]; p.Dir != "" {
			c.folders = append(c.folders, path.Join(c.folders[0], p.Dir))
		} else if p.Source == lockfile.Tarball {
			a := archive{strings.Clone(p.Name), map[string]string{}}
			for _, d := range p.Dependencies {
				a.needs[strings.Clone(d.Name)] = strings.Clone(g.Packages[d.To].Version)
			}
			c.archives = append(c.archives, a)
		}
	}
	return c
}

// covered is the coverage of all lockfiles together.
type covered struct {
	// folders holds their paths as reports give them; workspaces, their names.
	folders, workspaces map[string]bool
	archives            map[string][]archive
	// unreadable holds the absolute folders of the lockfiles that could not be read.
	unreadable map[string]bool
}

func (s *Selection) coveredBy(outlines []outline) covered {
	all := covered{folders: map[string]bool{}, workspaces: map[string]bool{}, archives: map[string][]archive{}, unreadable: map[string]bool{}}
	for i, in := range s.inputs {
		if in.target.isLoose {
			continue
		}
		for _, folder := range outlines[i].covers.folders {
			all.folders[s.pathIn(in.target, folder)] = true
		}
		for _, name := range outlines[i].covers.workspaces {
			all.workspaces[name] = true
		}
		for _, a := range outlines[i].covers.archives {
			all.archives[a.name] = append(all.archives[a.name], a)
		}
		if !outlines[i].readable {
			all.unreadable[filepath.Dir(in.File())] = true
		}
	}
	return all
}

// addUncoveredManifests adds a notice for each package.json whose dependencies no lockfile locks, and returns their pins.
func (s *Selection) addUncoveredManifests(outlines []outline, n *notices.List) (pins []*Input) {
	all := s.coveredBy(outlines)
	for _, t := range s.targets {
		isReported := len(t.found.Lockfiles) == 0 && !s.options.AllowNoLockfiles
		var uncovered []*project.Manifest
		for _, file := range t.found.Manifests {
			name := s.pathIn(t, file)
			if all.folders[path.Dir(name)] {
				continue
			}
			m, err := project.Read(s.options.Folder(t.dir, nil), file)
			if err == nil {
				uncovered = append(uncovered, m)
				isPacked := path.Dir(file) != "." && slices.ContainsFunc(all.archives[m.Name], func(a archive) bool { return a.packs(m) })
				if isPacked || !m.HasDependencies() {
					continue
				}
			}
			// What an unreadable lockfile covers cannot be told, and it is a problem itself.
			mayBeCovered := slices.ContainsFunc(paths.FoldersAbove(s.options.Absolute(name)), func(dir string) bool { return all.unreadable[dir] })
			if !isReported && !mayBeCovered {
				s.noteUncovered(t, file, err, n)
			}
		}
		pins = append(pins, s.pinsOfManifests(t, uncovered, all.workspaces)...)
	}
	return pins
}

func (s *Selection) noteUncovered(t *target, file string, readError error, n *notices.List) {
	message := "no lockfile covers these dependencies, so they were not checked; " + createLockfile
	if readError != nil {
		message = fmt.Sprintf("no lockfile covers it, and it cannot be read (%v); repair it, or skip it with --exclude", textfile.Cause(readError))
	}
	notice := facts.Notice{Code: facts.NoLockfile, Path: s.pathIn(t, file), Message: message}
	if member, ok := s.workspaceMember(t, file); ok {
		notice = member
	}
	if entry, isFixture := discover.ExcludeFor(file); isFixture {
		notice.Exclude = entry
	}
	if t.ref != nil {
		if lost, ok := t.ref.LostLockfile(file); ok {
			notice.Code = facts.UnlockedChange
			notice.Message = "the change removes " + s.pathIn(t, lost) +
				", so what these dependencies install is unknown; restore it, or lock them again"
		}
	}
	if path.Dir(file) == "." || notice.Code == facts.UnlockedChange {
		n.Problems = append(n.Problems, notice)
	} else {
		n.Warnings = append(n.Warnings, notice)
	}
}

// settleLeftovers finds the outdated lockfiles that lie in a workspace of another. That one
// answers the workspace's requests, so one warning stands for all that the leftover lacks.
func (s *Selection) settleLeftovers(outlines []outline) {
	owners := map[string]string{}
	for i, in := range s.inputs {
		for folder := range outlines[i].covers.workspaces {
			owners[s.pathIn(in.target, folder)] = in.Path
		}
	}
	isOutdated := func(n facts.Notice) bool { return n.Code == facts.OutdatedLockfile }
	for i, in := range s.inputs {
		r := &outlines[i]
		if owner := owners[path.Dir(in.Path)]; owner != "" && owner != in.Path && slices.ContainsFunc(r.Warnings, isOutdated) {
			r.Warnings = slices.DeleteFunc(r.Warnings, isOutdated)
			r.pins = nil
			r.Warn(facts.LeftoverLockfile, in.Path, 0, "is out of date and seems left over, since "+owner+" locks this workspace; delete it")
		}
	}
}

// needsNoLockfile reports whether the manifests of t show that it has no dependencies.
func (s *Selection) needsNoLockfile(t *target) bool {
	if !slices.Contains(t.found.Manifests, project.FileName) || len(t.found.Ignored) > 0 {
		return false
	}
	files := s.options.Folder(t.dir, nil)
	for _, other := range []string{"deno.json", "deno.jsonc"} {
		if _, err := fs.Stat(files, other); err == nil {
			return false // Deno also installs what source files import.
		}
	}
	return !slices.ContainsFunc(t.found.Manifests, func(file string) bool {
		m, err := project.Read(files, file)
		return err != nil || m.HasDependencies() || m.Document.Get("peerDependencies").Len() > 0
	})
}

// noLockfile explains a folder in which nothing was found.
func (s *Selection) noLockfile(t *target) facts.Notice {
	if s.options.Installed {
		return facts.Notice{Code: facts.NotInstalled, Path: s.options.Relative(t.dir) + "/", Message: "no node_modules folder found here or below; " +
			"scan its lockfiles without --installed, or pass --allow-no-lockfiles"}
	}
	for _, file := range append([]string{project.FileName}, t.found.Manifests...) {
		if member, ok := s.workspaceMember(t, file); ok {
			return member
		}
	}
	notice := facts.Notice{Code: facts.NoLockfile, Path: s.options.Relative(t.dir) + "/"}
	switch {
	case len(t.found.Ignored) > 0:
		notice.Message = "no lockfile found, apart from those that .gitignore hides; name one to scan it: fscan " +
			plaintext.ShellWord(s.pathIn(t, t.found.Ignored[0]))
	case len(t.policy.Exclude()) > 0:
		notice.Message = "no lockfile found outside the excluded paths; check the exclude globs, or pass --allow-no-lockfiles"
	case len(t.found.Manifests) > 0:
		notice.Path = s.pathIn(t, t.found.Manifests[0])
		notice.Message = "no lockfile found, and fscan needs one to know the installed versions; " + createLockfile
	default:
		names := project.LockfileNames()
		notice.Message = fmt.Sprintf("no lockfile found in this folder or below (%s or %s); "+
			"name a JavaScript project's folder, or pass --allow-no-lockfiles", strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
	}
	return notice
}

// workspaceMember points to a lockfile above the target, if that has the folder of
// one of the target's manifests as a workspace.
func (s *Selection) workspaceMember(t *target, file string) (facts.Notice, bool) {
	dir := filepath.Join(t.dir, path.Dir(file))
	owner, ok := discover.Owner(dir, func(above string) fs.FS { return s.options.Folder(above, nil) })
	if _, scanned := paths.Within(t.dir, owner); !ok || scanned {
		return facts.Notice{}, false
	}
	workspace, _ := paths.Within(filepath.Dir(owner), dir)
	return facts.Notice{Code: facts.NoLockfile, Path: s.options.Relative(dir) + "/", Message: fmt.Sprintf(
		"no lockfile here, since this is a workspace of %s; scan it with: fscan --workspace %s %s",
		s.options.Relative(owner), plaintext.ShellWord(workspace), plaintext.ShellWord(s.options.Relative(filepath.Dir(owner))))}, true
}

// offerExclude gives the notices about a file of t the exclude entry that skips it, if
// it looks like a fixture.
func offerExclude(t *target, name string, list []facts.Notice) {
	entry, isFixture := discover.ExcludeFor(name)
	if !isFixture || t.isFile {
		return
	}
	for i := range list {
		list[i].Exclude = entry
	}
}
