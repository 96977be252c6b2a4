package review

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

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
		s.readLines(".npmrc", "=")
		s.readLines(".yarnrc", " \t")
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

// readLines reads a file whose lines are a key, a separator and a value.
func (s settings) readLines(file, separators string) {
	const padding = " \t\r\n\"'"
	text, _ := project.ReadText(s.fsys, path.Join(s.dir, file))
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		end := strings.IndexAny(line, separators)
		if end < 0 {
			continue
		}
		key, value := strings.Trim(line[:end], padding), strings.TrimLeft(line[end+1:], padding)
		if end := strings.IndexAny(value, padding+";#"); end >= 0 {
			value = value[:end]
		}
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
	const file = "bunfig.toml"
	// Each registry is an address, or a table that has one.
	var config struct {
		Install struct {
			Registry any
			Scopes   map[string]any
		}
	}
	addressOf := func(registry any) string {
		if table, ok := registry.(map[string]any); ok {
			registry = table["url"]
		}
		address, _ := registry.(string)
		return address
	}
	text, err := project.ReadText(s.fsys, path.Join(s.dir, file))
	if err != nil || toml.Unmarshal(text, &config) != nil {
		return
	}
	s.add(file, everyScope, addressOf(config.Install.Registry))
	for scope, registry := range config.Install.Scopes {
		s.add(file, scoped(scope), addressOf(registry))
	}
}
