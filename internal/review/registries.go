package review

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// Registries is what a project's settings say about where packages come from. It
// holds hosts only, never a token.
type Registries []route

type route struct {
	// file is the base name of the settings file.
	file string
	// scope is that of a project.Route.
	scope string
	host  string
}

// ReadRegistries reads the settings of every package manager in dir and the folders
// above it. A file that is absent or malformed names no registry.
func ReadRegistries(fsys fs.FS, dir string) Registries {
	var registries Registries
	for ; ; dir = path.Dir(dir) {
		for _, file := range project.RoutingFiles {
			for _, r := range project.Routes(file, project.Place{File: file}.Read(fsys, dir)) {
				if host := hostIn(withDefault().ReplaceAllString(r.Address, "$1")); host != "" && strings.Contains(r.Address, "//") {
					registries = append(registries, route{file, r.Scope, host})
				}
			}
		}
		if dir == path.Dir(dir) {
			return registries
		}
	}
}

// byScope lists the distinct hosts that may serve each scope, by the settings that
// the manager of a format obeys.
func (registries Registries) byScope(format lockfile.Format) map[string][]string {
	manager, _ := project.ManagerOf(format)
	hosts, seen := map[string][]string{}, map[route]bool{}
	for _, r := range registries {
		if !seen[r] && slices.Contains(manager.Settings, r.file) {
			seen[r], hosts[r.scope] = true, append(hosts[r.scope], r.host)
		}
	}
	return hosts
}

// withDefault matches a variable that has a default, as in "${REGISTRY:-https://…}".
// Variables are never looked up: their values belong to a machine, and may be secret.
var withDefault = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\w+:?-([^}]*)\}`) })
