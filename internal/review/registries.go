package review

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// Registries is what a project's settings say about where packages come from. It
// holds hosts only, never a token.
type Registries []registry

type registry struct {
	// file is the base name of the settings file.
	file string
	// scope is "@scope", everyScope or noScope.
	scope string
	host  string
}

const (
	everyScope = "*"
	// noScope marks a host that the settings only mention, as to give it a token.
	noScope = ""
)

// ReadRegistries reads the settings of every package manager in dir and the folders
// above it. A file that is absent or malformed names no registry.
func ReadRegistries(fsys fs.FS, dir string) Registries {
	var registries Registries
	for ; ; dir = path.Dir(dir) {
		s := settings{fsys, dir, &registries}
		s.readLines(project.NPMSettings)
		s.readLines(project.YarnSettings)
		s.readBerry()
		s.readPNPM()
		s.readBun()
		if dir == path.Dir(dir) {
			return registries
		}
	}
}

// byScope lists the distinct hosts that may serve each scope, by the settings that
// the manager of a format obeys.
func (registries Registries) byScope(format lockfile.Format) map[string][]string {
	manager, _ := project.ManagerOf(format)
	hosts, seen := map[string][]string{}, map[registry]bool{}
	for _, r := range registries {
		if !seen[r] && slices.Contains(manager.Settings, r.file) {
			seen[r], hosts[r.scope] = true, append(hosts[r.scope], r.host)
		}
	}
	return hosts
}

// settings reads the files of one folder.
type settings struct {
	fsys       fs.FS
	dir        string
	registries *Registries
}

// withDefault matches a variable that has a default, as in "${REGISTRY:-https://…}".
// Variables are never looked up: their values belong to a machine, and may be secret.
var withDefault = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\w+:?-([^}]*)\}`) })

func (s settings) add(file, scope, address string) {
	if !strings.Contains(address, "//") {
		return
	}
	if host := hostIn(withDefault().ReplaceAllString(address, "$1")); host != "" {
		*s.registries = append(*s.registries, registry{file, scope, host})
	}
}

func scoped(name string) string { return "@" + strings.TrimPrefix(name, "@") }

// readLines reads a file that has a setting on each line.
func (s settings) readLines(file string) {
	for setting := range s.document(file).All() {
		key, value := setting.Key(), setting.Text()
		switch scope, isScoped := strings.CutSuffix(key, ":registry"); {
		case key == "registry", key == "--registry", key == "--install.registry":
			s.add(file, everyScope, value)
		case isScoped && strings.HasPrefix(scope, "@"):
			s.add(file, scope, value)
		case strings.HasPrefix(key, "//"):
			s.add(file, noScope, key)
		}
	}
}

func (s settings) document(file string) doctree.Node {
	return project.Place{File: file}.Read(s.fsys, s.dir)
}

func (s settings) readBerry() {
	const file = project.BerrySettings
	document := s.document(file)
	s.add(file, everyScope, document.Get("npmRegistryServer").Text())
	for scope := range document.Get("npmScopes").All() {
		s.add(file, scoped(scope.Key()), scope.Get("npmRegistryServer").Text())
	}
	for registry := range document.Get("npmRegistries").All() {
		s.add(file, noScope, registry.Key())
	}
}

func (s settings) readPNPM() {
	const file = project.PNPMSettings
	document := s.document(file)
	s.add(file, everyScope, document.Get("registry").Text())
	for registry := range document.Get("registries").All() {
		scope := registry.Key()
		if scope == "default" {
			scope = everyScope
		}
		s.add(file, scope, registry.Text())
		s.add(file, noScope, registry.Key()) // The other form has addresses for keys.
	}
	for registry := range document.Get("namedRegistries").All() {
		s.add(file, noScope, registry.Text())
	}
}

func (s settings) readBun() {
	const file = project.BunSettings
	// Each registry is an address, or a table that has one.
	addressOf := func(registry doctree.Node) string { return cmp.Or(registry.Text(), registry.Get("url").Text()) }
	install := s.document(file).Get("install")
	s.add(file, everyScope, addressOf(install.Get("registry")))
	for scope := range install.Get("scopes").All() {
		s.add(file, scoped(scope.Key()), addressOf(scope))
	}
}
