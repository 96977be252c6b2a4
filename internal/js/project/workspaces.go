package project

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// Workspaces are the globs that name a project's workspace folders. One that
// starts with "!" takes folders out again.
type Workspaces []string

// The time to match a glob doubles with each pair of alternatives, and grows much the same with each "**".
const (
	maxGlobAlternatives = 1024
	maxGlobStars        = 8
)

// CheckGlob returns an error if matching the glob could take too long.
func CheckGlob(glob string) error {
	alternatives := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		// Counting each brace as at least two also bounds nested ones.
		if alternatives *= max(strings.Count(group, ",")+1, 2); alternatives > maxGlobAlternatives {
			return fmt.Errorf("the glob %.60q passes the limit of %d combinations of {a,b}; write it as several globs",
				glob, maxGlobAlternatives)
		}
	}
	if strings.Count(glob, "**") > maxGlobStars {
		return fmt.Errorf(`the glob %.60q passes the limit of %d "**"; write it with fewer`, glob, maxGlobStars)
	}
	return nil
}

// WorkspacesOf reads a list of globs, or a map with the list under "packages"
// or, for Deno, "members". Its error is a *doctree.Error, for a glob that CheckGlob refuses.
func WorkspacesOf(node doctree.Node) (Workspaces, error) {
	if members := node.Get("members"); members.Exists() {
		node = members
	} else if node.Kind() == doctree.Map {
		node = node.Get("packages")
	}
	var globs Workspaces
	for item := range node.All() {
		if err := CheckGlob(item.Text()); err != nil {
			return nil, &doctree.Error{Line: item.Line(), Message: err.Error()}
		}
		glob, negated := strings.CutPrefix(item.Text(), "!")
		glob = path.Clean(strings.TrimLeft(strings.ReplaceAll(glob, `\`, "/"), "/"))
		if negated {
			glob = "!" + glob
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

var extendedGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[@+*?!]?\([^()/]*\)`) })

// Plain respells the groups that only the managers' globs have: @(a|b) as {a,b}, and !(a)
// as * with a negation. A group that may repeat is taken once.
func (w Workspaces) Plain() Workspaces {
	asBraces := func(group string) string {
		kind, choices, _ := strings.Cut(strings.TrimSuffix(group, ")"), "(")
		if kind == "?" || kind == "*" {
			choices += "|"
		}
		return "{" + strings.ReplaceAll(choices, "|", ",") + "}"
	}
	var plain Workspaces
	for _, glob := range w {
		braced := extendedGroup().ReplaceAllStringFunc(glob, asBraces)
		starred := extendedGroup().ReplaceAllString(glob, "*")
		switch {
		case CheckGlob(braced) != nil:
			plain = append(plain, starred)
		case strings.Contains(glob, "!(") && glob[0] != '!':
			plain = append(plain, starred, "!"+braced)
		default:
			plain = append(plain, braced)
		}
	}
	return plain
}

// Include reports whether dir, relative to the project, is a workspace folder.
func (w Workspaces) Include(dir string) bool { return w.Matcher()(dir) }

// Matcher is Include for many folders. The last glob that names the folder decides.
func (w Workspaces) Matcher() func(dir string) bool {
	// A project may list each of its many workspaces by name.
	literals := map[string]int{}
	var patterns []int
	for i, glob := range w {
		if strings.ContainsAny(glob, "*?[{") {
			patterns = append(patterns, i)
		} else {
			literals[strings.TrimPrefix(glob, "!")] = i
		}
	}
	return func(dir string) bool {
		last, named := literals[dir]
		for _, i := range patterns {
			if (!named || i > last) && doublestar.MatchUnvalidated(strings.TrimPrefix(w[i], "!"), dir) {
				last, named = i, true
			}
		}
		return named && !strings.HasPrefix(w[last], "!")
	}
}

// Find lists the folders below project, relative to it, that a glob names, and
// reports whether each glob named one. Negations are not applied, since Yarn 1
// installs those folders regardless.
func (w Workspaces) Find(fsys fs.FS, project string) (dirs []string, allMatched bool) {
	return w.FindBy(fsys, project, FileName)
}

// FindBy is Find for the folders whose manifest has another name, which may be a glob.
func (w Workspaces) FindBy(fsys fs.FS, project, manifestName string) (dirs []string, allMatched bool) {
	sub, err := fs.Sub(fsys, project)
	if err != nil {
		return nil, false
	}
	allMatched = true
	seen := map[string]bool{".": true}
	for _, glob := range w {
		if strings.HasPrefix(glob, "!") {
			continue
		}
		options := []doublestar.GlobOption{doublestar.WithFilesOnly()}
		if strings.Contains(glob, "**") {
			options = append(options, doublestar.WithNoFollow())
		}
		// A malformed glob names no folder.
		matches, _ := doublestar.Glob(withoutModules{sub}, path.Join(glob, manifestName), options...)
		allMatched = allMatched && len(matches) > 0
		for _, match := range matches {
			if dir := path.Dir(match); !seen[dir] {
				seen[dir] = true
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs, allMatched
}

// withoutModules hides node_modules and .git from directory listings.
type withoutModules struct{ fs.FS }

func (w withoutModules) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }

func (w withoutModules) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	isHidden := func(entry fs.DirEntry) bool { return entry.Name() == "node_modules" || entry.Name() == ".git" }
	return slices.DeleteFunc(entries, isHidden), err
}
