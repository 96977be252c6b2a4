// Package discover finds the lockfiles and manifests in a folder tree.
package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// PolicyFile is the name of the file that holds a project's policy.
const PolicyFile = ".fscan.yaml"

// Options narrow a search.
type Options struct {
	// Exclude holds globs of paths to skip. One with no slash matches at any depth.
	Exclude []string
	// Tracked lists the paths that git tracks, relative to the searched tree. It
	// is called at most once, if .gitignore may be hiding a lockfile. It may be nil.
	Tracked func() []string
}

// Result lists what a search found. Paths are sorted.
type Result struct {
	Lockfiles, Manifests []string
	Unreadable           []Unreadable
	// Ignored lists lockfiles that .gitignore hid. Large ignored folders are not
	// searched to the end, so there may be more.
	Ignored []string
	// Policies lists the files named PolicyFile.
	Policies []string
	// Excluded lists the globs of Options.Exclude that kept out a lockfile or a
	// manifest, or a folder too large to tell.
	Excluded []string
}

// Unreadable is a folder that could not be listed.
type Unreadable = struct {
	Path string
	Err  error
}

// IsLockfile reports whether base is a name that a package manager gives its lockfile.
func IsLockfile(base string) bool {
	_, ok := project.ManagerOfLockfile(base)
	return ok
}

// CheckGlob returns an error if glob cannot be used in Options.Exclude.
func CheckGlob(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob: close each [ and {", glob)
	}
	return project.CheckGlob(glob)
}

// peekBudget is how many entries of ignored folders are listed before asking git
// is the cheaper way to learn whether they hold a tracked lockfile.
const peekBudget = 1000

type search struct {
	fsys    fs.FS
	exclude []rule
	result  Result
	peeked  int
}

func newSearch(fsys fs.FS, exclude []string) *search {
	s := &search{fsys: fsys}
	for _, glob := range exclude {
		s.exclude = append(s.exclude, excludeRule(glob))
	}
	return s
}

// Skips reports whether a search with these Exclude globs leaves out a tracked file.
func Skips(exclude []string, name string) bool { return newSearch(nil, exclude).skips(name) }

// Find searches fsys. It skips node_modules and .git, and does not follow links
// to folders, so it cannot loop.
func Find(fsys fs.FS, options Options) Result {
	s := newSearch(fsys, options.Exclude)
	s.walk(".", nil, false)
	if options.Tracked != nil && (len(s.result.Ignored) > 0 || s.peeked > peekBudget) {
		s.addTracked(options.Tracked())
	}
	r := s.result
	slices.Sort(r.Lockfiles)
	slices.Sort(r.Manifests)
	slices.Sort(r.Ignored)
	slices.Sort(r.Policies)
	slices.Sort(r.Excluded)
	all := slices.Compact(r.Lockfiles)
	found := func(name string) bool { _, ok := slices.BinarySearch(all, name); return ok }
	r.Ignored = slices.DeleteFunc(r.Ignored, found)
	r.Lockfiles = slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return path.Base(name) == project.BunBinaryLockfile && found(strings.TrimSuffix(name, "b"))
	})
	return r
}

func neverSearched(base string) bool { return base == "node_modules" || base == ".git" }

func (s *search) walk(dir string, rules []rule, ignored bool) {
	if ignored && s.peeked > peekBudget {
		return
	}
	entries, err := fs.ReadDir(s.fsys, dir)
	switch {
	case ignored && err != nil:
		s.peeked = peekBudget + 1
	case ignored:
		s.peeked += len(entries) + 10
	case err != nil:
		s.result.Unreadable = append(s.result.Unreadable, Unreadable{dir, textfile.Cause(err)})
	}
	if !ignored && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
		// An unreadable .gitignore hides nothing.
		text, _ := textfile.Read(s.fsys, path.Join(dir, ".gitignore"))
		rules = append(slices.Clip(rules), parseGitignore(dir, string(text))...)
	}
	for _, entry := range entries {
		base, isDir := entry.Name(), entry.IsDir()
		isWanted := isDir || isProjectFile(base) || base == PolicyFile
		if neverSearched(base) || !isWanted {
			continue
		}
		name := path.Join(dir, base)
		if rule := lastMatch(s.exclude, name, isDir); rule != nil {
			if !ignored && !matches(rules, name, isDir) {
				s.noteExcluded(rule.text, name, isDir)
			}
			continue
		}
		isTopFile := !isDir && dir == "."
		hidden := ignored || !isTopFile && matches(rules, name, isDir)
		switch {
		case isDir:
			s.walk(name, rules, hidden)
		case base == PolicyFile:
			if !hidden {
				s.result.Policies = append(s.result.Policies, name)
			}
		case base == project.FileName:
			if !hidden {
				s.result.Manifests = append(s.result.Manifests, name)
			}
		case hidden:
			s.result.Ignored = append(s.result.Ignored, name)
		default:
			s.result.Lockfiles = append(s.result.Lockfiles, name)
		}
	}
}

func isProjectFile(base string) bool { return base == project.FileName || IsLockfile(base) }

// noteExcluded records the glob if the path that it excludes is, or may hold, a project's file.
func (s *search) noteExcluded(glob, name string, isDir bool) {
	if slices.Contains(s.result.Excluded, glob) {
		return
	}
	matters, visited := !isDir && isProjectFile(path.Base(name)), 0
	if isDir {
		_ = fs.WalkDir(s.fsys, name, func(_ string, entry fs.DirEntry, err error) error {
			visited++
			switch matters = err != nil || visited > peekBudget || isProjectFile(entry.Name()); {
			case matters:
				return fs.SkipAll
			case entry.IsDir() && neverSearched(entry.Name()):
				return fs.SkipDir
			}
			return nil
		})
	}
	if matters {
		s.result.Excluded = append(s.result.Excluded, glob)
	}
}

func (s *search) addTracked(tracked []string) {
	for _, name := range tracked {
		if !IsLockfile(path.Base(name)) || !fs.ValidPath(name) || s.skips(name) {
			continue
		}
		if _, err := fs.Stat(s.fsys, name); !errors.Is(err, fs.ErrNotExist) {
			s.result.Lockfiles = append(s.result.Lockfiles, name)
		}
	}
}

// skips reports whether the file, or a folder above it, is left out whatever git says.
func (s *search) skips(name string) bool {
	for isDir := false; name != "."; name, isDir = path.Dir(name), true {
		if neverSearched(path.Base(name)) || matches(s.exclude, name, isDir) {
			return true
		}
	}
	return false
}
