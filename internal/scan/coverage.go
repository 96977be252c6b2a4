package scan

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

const createLockfile = "create one with your package manager, such as: npm install --package-lock-only"

// coverage says which package.json files a lockfile speaks for.
type coverage struct {
	// folders are those of its roots and folder dependencies, below the target's.
	folders  []string
	archives []archive
}

// archive is a tarball dependency, with the locked version of each thing it needs.
type archive struct {
	name  string
	needs map[string]string
}

// packs reports whether the archive may have been made from m, and the lockfile
// has a fitting version of everything that m declares.
func (a archive) packs(m *manifest.Manifest) bool {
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
	c := coverage{folders: []string{path.Dir(g.Path)}}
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

// uncoveredManifests finds each package.json whose dependencies no lockfile locks.
func (s *Selection) uncoveredManifests(readings []reading) notices {
	folders, archives := map[string]bool{}, map[string][]archive{}
	unreadable := map[string]bool{}
	for i, in := range s.inputs {
		if in.target.isLoose {
			continue
		}
		for _, folder := range readings[i].covers.folders {
			folders[s.pathIn(in.target, folder)] = true
		}
		for _, a := range readings[i].covers.archives {
			archives[a.name] = append(archives[a.name], a)
		}
		if !readings[i].readable {
			unreadable[filepath.Dir(in.file())] = true
		}
	}
	var n notices
	for _, t := range s.targets {
		if len(t.found.Lockfiles) == 0 && !s.options.AllowNoLockfiles {
			continue // Already a problem.
		}
		for _, file := range t.found.Manifests {
			name, atTop := s.pathIn(t, file), path.Dir(file) == "."
			// What an unreadable lockfile covers cannot be told, and it is a problem itself.
			mayBeCovered := slices.ContainsFunc(foldersAbove(s.options.absolute(name)), func(dir string) bool { return unreadable[dir] })
			if folders[path.Dir(name)] || mayBeCovered {
				continue
			}
			m, err := manifest.Read(diskFolder(t.dir), file)
			message := "no lockfile covers these dependencies, so they were not checked; " + createLockfile
			if err != nil {
				message = fmt.Sprintf("no lockfile covers it, and it cannot be read (%v); repair it, or skip it with --exclude", textfile.Cause(err))
			} else if !m.HasDependencies() || !atTop && slices.ContainsFunc(archives[m.Name], func(a archive) bool { return a.packs(m) }) {
				continue
			}
			notice := report.Notice{Code: "no-lockfile", Path: name, Message: message}
			if member, ok := s.workspaceMember(t, file); ok {
				notice = member
			}
			if entry, isFixture := discover.ExcludeFor(file); isFixture {
				notice.Exclude = entry
			}
			if removed := s.removedLockfile(t, file); removed != "" {
				notice.Code = review.UnlockedChange
				notice.Message = "the change removes " + removed + ", so what these dependencies install is unknown; restore it, or lock them again"
			}
			if atTop || notice.Code == review.UnlockedChange {
				n.problems = append(n.problems, notice)
			} else {
				n.warnings = append(n.warnings, notice)
			}
		}
	}
	return n
}

// removedLockfile returns the ref's lockfile that covered a manifest of t, if it is gone.
func (s *Selection) removedLockfile(t *target, file string) string {
	if t.base == nil {
		return ""
	}
	name := t.base.vanished().covered[path.Join(t.inRepository, path.Dir(file))]
	if !t.base.scanned[name] {
		return ""
	}
	name, _ = within(t.inRepository, name)
	return s.pathIn(t, name)
}

// noLockfile explains a folder in which nothing was found.
func (s *Selection) noLockfile(t *target) report.Notice {
	if s.options.Installed {
		return report.Notice{Code: "not-installed", Path: s.options.relative(t.dir) + "/", Message: "no node_modules folder found here or below; " +
			"scan its lockfiles without --installed, or pass --allow-no-lockfiles"}
	}
	for _, file := range append([]string{manifest.FileName}, t.found.Manifests...) {
		if member, ok := s.workspaceMember(t, file); ok {
			return member
		}
	}
	notice := report.Notice{Code: "no-lockfile", Path: s.options.relative(t.dir) + "/"}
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
		names := manifest.LockfileNames()
		notice.Message = fmt.Sprintf("no lockfile found in this folder or below (%s or %s); "+
			"name a JavaScript project's folder, or pass --allow-no-lockfiles", strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
	}
	return notice
}

// workspaceMember points to a lockfile above the target, if that has the folder of
// one of the target's manifests as a workspace.
func (s *Selection) workspaceMember(t *target, file string) (report.Notice, bool) {
	dir := filepath.Join(t.dir, path.Dir(file))
	owner, ok := discover.Owner(dir)
	if _, scanned := within(t.dir, owner); !ok || scanned {
		return report.Notice{}, false
	}
	workspace, _ := within(filepath.Dir(owner), dir)
	return report.Notice{Code: "no-lockfile", Path: s.options.relative(dir) + "/", Message: fmt.Sprintf(
		"no lockfile here, since this is a workspace of %s; scan it with: fscan --workspace %s %s",
		s.options.relative(owner), plaintext.ShellWord(workspace), plaintext.ShellWord(s.options.relative(filepath.Dir(owner))))}, true
}
