package project

import (
	"cmp"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// Route is a setting that names a registry.
type Route struct {
	// Scope is "@scope", EveryScope or NoScope.
	Scope string
	// Address is as written, so it may hold variables and a password.
	Address string
}

const (
	// EveryScope marks the registry of all that has no route of its own.
	EveryScope = "*"
	// NoScope marks a registry that the settings only mention, as to give it a token.
	NoScope = ""
)

// RoutingFiles are the settings files that can name a registry.
var RoutingFiles = []string{NPMSettings, YarnSettings, BerrySettings, PNPMSettings, BunSettings}

// Routes lists the registries in a document that has the form of one of RoutingFiles.
func Routes(file string, document doctree.Node) []Route {
	var found routes
	switch file {
	case BerrySettings:
		found.readBerry(document)
	case PNPMSettings:
		found.readPNPM(document)
	case BunSettings:
		found.readBun(document)
	default:
		found.readLines(document)
	}
	return found
}

type routes []Route

func (r *routes) add(scope, address string) {
	if address != "" {
		*r = append(*r, Route{scope, address})
	}
}

// ScopeNamed returns the Route.Scope of a name with or without its "@". pnpm has a bare one for the default.
func ScopeNamed(name string) string {
	if name == "@" {
		return EveryScope
	}
	return "@" + strings.TrimPrefix(name, "@")
}

// readLines reads a file that has a setting on each line.
func (r *routes) readLines(document doctree.Node) {
	for setting := range document.All() {
		key, value := setting.Key(), setting.Text()
		switch scope, isScoped := strings.CutSuffix(key, ":registry"); {
		case key == "registry", key == "--registry", key == "--install.registry":
			r.add(EveryScope, value)
		case isScoped && strings.HasPrefix(scope, "@"):
			r.add(scope, value)
		case strings.HasPrefix(key, "//"):
			r.add(NoScope, key)
		}
	}
}

func (r *routes) readBerry(document doctree.Node) {
	r.add(EveryScope, document.Get("npmRegistryServer").Text())
	for scope := range document.Get("npmScopes").All() {
		r.add(ScopeNamed(scope.Key()), scope.Get("npmRegistryServer").Text())
	}
	for registry := range document.Get("npmRegistries").All() {
		r.add(NoScope, registry.Key())
	}
}

func (r *routes) readPNPM(document doctree.Node) {
	r.add(EveryScope, document.Get("registry").Text())
	for registry := range document.Get("registries").All() {
		switch key := registry.Key(); {
		case key == "default":
			r.add(EveryScope, registry.Text())
		case strings.HasPrefix(key, "@"):
			r.add(key, registry.Text())
		default: // The other form has addresses for keys.
			r.add(NoScope, key)
			for scope := range registry.Get("scopes").All() {
				r.add(ScopeNamed(scope.Text()), key)
			}
		}
	}
	for registry := range document.Get("namedRegistries").All() {
		r.add(NoScope, registry.Text())
	}
}

func (r *routes) readBun(document doctree.Node) {
	// Each registry is an address, or a table that has one.
	addressOf := func(registry doctree.Node) string { return cmp.Or(registry.Text(), registry.Get("url").Text()) }
	install := document.Get("install")
	r.add(EveryScope, addressOf(install.Get("registry")))
	for scope := range install.Get("scopes").All() {
		r.add(ScopeNamed(scope.Key()), addressOf(scope))
	}
}
