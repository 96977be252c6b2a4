// Package publishers knows which npm packages a GitHub repository publishes.
// Any repository can name any package in an advisory; only these are believed.
package publishers

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Organisation is covered whole, repositories that the table lacks included.
const Organisation = "fastify"

const (
	scope    = "@" + Organisation + "/"
	variable = "FSCAN_GITHUB_REPOS"
)

//go:embed repositories.txt
var builtIn string

// Repository is a GitHub repository with what it may speak for.
type Repository struct {
	// Name is "owner/name" in lower case.
	Name string
	// packages holds names and "@scope/*" patterns, the main package first.
	packages []string
	// taken holds the names that a pattern does not cover, as others publish them.
	taken []string
	// byUser is set if the user's own table names it.
	byUser bool
}

// Table is the built-in table with the user's additions.
type Table struct{ repositories []Repository }

// BuiltIn returns the table without the user's additions.
func BuiltIn() *Table {
	t := &Table{}
	_ = t.add("the built-in table", builtIn, false) // a test reads it
	return t
}

// Load reads the built-in table, the user's file and the environment.
func Load(getenv func(string) string) (*Table, error) {
	t := BuiltIn()
	if path := userFile(getenv); filepath.IsAbs(path) { // A relative one would lie in the scanned project.
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if data, err = textfile.Decode(data); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if err := t.add(path, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), true); err != nil {
			return nil, err
		}
	}
	return t, t.add(variable, strings.ReplaceAll(getenv(variable), ";", "\n"), true)
}

func userFile(getenv func(string) string) string {
	dir := getenv("XDG_CONFIG_HOME")
	switch {
	case dir != "":
	case runtime.GOOS == "windows":
		dir = getenv("AppData")
	default:
		dir = filepath.Join(getenv("HOME"), ".config")
	}
	return filepath.Join(dir, "fscan", "repositories.txt")
}

func (t *Table) add(origin, text string, byUser bool) error {
	for n, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == ',' })
		if len(fields) == 0 {
			continue
		}
		name := strings.ToLower(fields[0])
		packages := slices.Concat(fields[1:], namedAfter(name))
		if !isRepositoryName(name) || len(packages) == 0 || slices.ContainsFunc(packages, isBadPattern) {
			return fmt.Errorf("%s:%d: cannot read %q; write a repository and its packages, as in \"owner/name package @scope/*\"",
				origin, n+1, strings.TrimSpace(line))
		}
		i := t.index(name)
		if i < 0 {
			i = len(t.repositories)
			t.repositories = append(t.repositories, Repository{Name: name})
		}
		r := &t.repositories[i]
		r.packages, r.byUser = append(r.packages, packages...), byUser
	}
	return nil
}

func (t *Table) index(name string) int {
	return slices.IndexFunc(t.repositories, func(r Repository) bool { return r.Name == name })
}

func isRepositoryName(name string) bool {
	owner, repository, _ := strings.Cut(name, "/")
	isPart := func(s string) bool {
		return strings.Trim(s, ".") != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
	}
	return isPart(owner) && isPart(repository)
}

func isBadPattern(pattern string) bool {
	if strings.ContainsAny(pattern, `"';:`) || strings.LastIndexByte(pattern, '@') > 0 {
		return true
	}
	if strings.HasPrefix(pattern, "@") {
		return strings.Contains(strings.TrimSuffix(pattern, "/*"), "*") || strings.Count(pattern, "/") != 1
	}
	return strings.ContainsAny(pattern, "*/")
}

// InOrganisation reports whether a repository is one of Organisation's.
func InOrganisation(name string) bool { return strings.HasPrefix(name, Organisation+"/") }

// namedAfter returns the packages that bear the name of one of Organisation's
// repositories. A plain name such as "send" is not among them: it may be anyone's.
func namedAfter(repository string) []string {
	name, ok := strings.CutPrefix(repository, Organisation+"/")
	if !ok || name == Organisation {
		return nil
	}
	if short, ok := strings.CutPrefix(name, Organisation+"-"); ok {
		return []string{scope + short, name}
	}
	if strings.HasPrefix(name, "fast-") {
		return []string{scope + name, name}
	}
	return []string{scope + strings.TrimSuffix(name, "-"+Organisation)}
}

// Repositories returns the repositories to read, the most important first, given
// the names of those that Organisation has today. One that the table lacks
// speaks for the part of the organisation's own scope that no other publishes.
// With no names, all of the table is read. Those in readBefore are read though
// they have left the organisation's list, as they do when they move.
func (t *Table) Repositories(organisation []string, readBefore ...string) []Repository {
	var list []Repository
	var taken []string
	for _, r := range t.repositories {
		current := len(organisation) == 0 || slices.Contains(organisation, r.Name) || slices.Contains(readBefore, r.Name)
		if r.byUser || !InOrganisation(r.Name) || current {
			list = append(list, r)
		}
		if InOrganisation(r.Name) {
			taken = append(taken, r.packages...)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(organisation))) {
		if InOrganisation(name) && isRepositoryName(name) && t.index(name) < 0 {
			list = append(list, Repository{Name: name, packages: append(namedAfter(name), scope+"*"), taken: taken})
		}
	}
	return list
}

// Package returns the package that a name typed into one of r's advisories
// stands for, or "" if r does not publish it. No name, or that of r itself, means
// its main package.
func (r Repository) Package(typed string) string {
	if typed = strings.TrimPrefix(typed, "npm:"); strings.Contains(typed, "/") && typed[0] != '@' {
		typed = "@" + typed // No npm name has a slash without a scope.
	}
	for _, name := range []string{typed, strings.ToLower(typed)} {
		if slices.Contains(r.packages, name) {
			return name
		}
	}
	name := strings.ToLower(typed)
	if (name == "" || name == "@"+r.Name) && !strings.HasSuffix(r.packages[0], "*") {
		return r.packages[0]
	}
	if owner, _, scoped := strings.Cut(name, "/"); scoped && slices.Contains(r.packages, owner+"/*") && !slices.Contains(r.taken, name) {
		return name
	}
	return ""
}

// PublishesAny reports whether r is known to publish one of a scan's packages. The scope
// that a repository outside the table may speak for is a permission, and no such knowledge.
func (r Repository) PublishesAny(names map[string]bool) bool {
	return slices.ContainsFunc(r.packages, func(pattern string) bool {
		prefix, isScope := strings.CutSuffix(pattern, "*")
		if !isScope || r.taken != nil {
			return names[pattern]
		}
		for name := range names {
			if strings.HasPrefix(name, prefix) {
				return true
			}
		}
		return false
	})
}

// Resolve returns the package that a product of a CVE record stands for, or "". With no
// repository, the name must be in the table. With no name, the repository must leave no doubt.
func (t *Table) Resolve(repository, name string) string {
	repository = strings.ToLower(repository)
	i := slices.IndexFunc(t.repositories, func(r Repository) bool {
		return r.Name == repository || repository == "" && slices.Contains(r.packages, strings.ToLower(name))
	})
	r := Repository{Name: repository, packages: namedAfter(repository)}
	if i >= 0 {
		r = t.repositories[i]
	}
	switch {
	case len(r.packages) == 0:
		return ""
	case InOrganisation(r.Name) && (name == "" || name == path.Base(r.Name)):
		return r.packages[0] // fastify-cors is the repository of @fastify/cors, and a package long given up
	case name == "" && len(r.packages) > 1:
		return ""
	}
	return r.Package(name)
}
