package registry

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// PublicHost is the host of npm's registry.
const PublicHost = "registry.npmjs.org"

// IsPublic reports whether a host is one of the names of npm's registry.
func IsPublic(host string) bool {
	return host == PublicHost || host == "registry.npmjs.com" || host == "registry.yarnpkg.com"
}

// unknownRoutes stands for settings that cannot be read, and so may route any name anywhere.
var unknownRoutes = []project.Route{{Scope: project.EveryScope}}

func routesIn(file, form string) []project.Route {
	document, err := readDocument(file, form)
	if err != nil || document.Get("userconfig").Text() != "" {
		return unknownRoutes
	}
	return project.Routes(form, document)
}

func (s *settings) readOther(file, form string) {
	if file = s.inHome(file); file == "" || s.isRead[paths.Resolved(file)] {
		return
	}
	s.isRead[paths.Resolved(file)] = true
	routes := slices.Clone(routesIn(file, form))
	if s.isUsers(file) {
		for i := range routes {
			routes[i].Address = s.expand(routes[i].Address)
		}
	}
	s.others = append(s.others, routes)
}

func (s *settings) readOtherManagers() {
	s.readOther(s.variable(s.derivedPrefixes, "userconfig"), project.NPMSettings)
	for _, file := range s.globalFiles() {
		s.readOther(file, project.NPMSettings)
	}
	s.readOther("~/"+project.YarnSettings, project.YarnSettings)
	s.readOther("~/"+project.BerrySettings, project.BerrySettings)
	s.readOther("~/.bunfig.toml", project.BunSettings)
	for _, folder := range []string{s.getenv("XDG_CONFIG_HOME"), "~/.config", "~/Library/Preferences", s.getenv("LOCALAPPDATA")} {
		if folder == "" {
			continue
		}
		s.readOther(folder+"/.bunfig.toml", project.BunSettings)
		for _, pnpm := range []string{folder + "/pnpm/", folder + "/pnpm/config/"} {
			s.readOther(pnpm+"rc", project.NPMSettings)
			s.readOther(pnpm+"auth.ini", project.NPMSettings)
			s.readOther(pnpm+"config.yaml", project.PNPMSettings)
		}
	}
	for _, name := range []string{"YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "BUN_CONFIG_REGISTRY"} {
		if address := s.getenv(name); address != "" {
			s.others = append(s.others, []project.Route{{Scope: project.EveryScope, Address: address}})
		}
	}
	// pnpm's _auth holds credentials by address and then by scope, which routes that scope.
	auth, _ := doctree.ParseJSON([]byte(s.variable(pnpmPrefixes, "_auth")))
	for registry := range auth.All() {
		for scope := range registry.All() {
			s.others = append(s.others, []project.Route{{Scope: project.ScopeNamed(scope.Key()), Address: registry.Key()}})
		}
	}
}

// globalFiles lists where npm's global settings may be: in a named file, or below a prefix,
// which is Node's own unless a setting says otherwise.
func (s *settings) globalFiles() []string {
	setting := func(key string) string {
		return cmp.Or(s.variable(s.derivedPrefixes, key), s.get(key))
	}
	prefixes := []string{setting("prefix"), s.getenv("PREFIX")}
	if data := s.getenv("APPDATA"); data != "" {
		prefixes = append(prefixes, filepath.Join(data, "npm"))
	}
	for _, folder := range filepath.SplitList(s.getenv("PATH")) {
		if node, err := filepath.EvalSymlinks(filepath.Join(folder, "node")); err == nil {
			prefixes = append(prefixes, filepath.Dir(filepath.Dir(node)))
		}
	}
	files := []string{setting("globalconfig")}
	for _, prefix := range prefixes {
		if prefix != "" {
			files = append(files, prefix+"/etc/npmrc")
		}
		if prefix == "/usr" {
			files = append(files, "/etc/npmrc") // Linux distributions move it there.
		}
	}
	return files
}

var pnpmPrefixes = []string{"pnpm_config_", "PNPM_CONFIG_"}

// Router says whom to ask about the packages of one project.
type Router struct {
	client   *Client
	settings *settings
	// others holds the routes of each file or variable that may not choose a host.
	others [][]project.Route
}

// For reads the settings in a project's absolute folder, and in those above it.
func (c *Client) For(folder string) *Router {
	r := &Router{client: c, settings: c.settings(), others: slices.Clone(c.settings().others)}
	for _, above := range paths.FoldersAbove(filepath.Join(folder, project.FileName)) {
		for _, name := range project.RoutingFiles {
			if file := filepath.Join(above, name); !r.settings.isRead[paths.Resolved(file)] {
				r.others = append(r.others, routesIn(file, name))
			}
		}
	}
	return r
}

func scopeOf(name string) string {
	if scope, _, isScoped := strings.Cut(name, "/"); isScoped {
		return scope
	}
	return ""
}

// registryOf returns the registry to ask about a name. Where FSCAN_REGISTRY_URL chose it,
// replaced is the one that it stands in for.
func (s *settings) registryOf(name string) (address, replaced string) {
	if address = s.scopeRoute(name); address != "" {
		return address, ""
	}
	own := cmp.Or(s.get("registry"), "https://"+PublicHost)
	if address = s.getenv("FSCAN_REGISTRY_URL"); address != "" {
		return address, own
	}
	return own, ""
}

func (s *settings) scopeRoute(name string) string {
	if scope := scopeOf(name); scope != "" {
		return s.get(scope + ":registry")
	}
	return ""
}

// MayAsk reports whether a name can be asked about, which it cannot if anything routes it to
// another registry than the user's. host is that of its address in the lockfile, if it has one.
func (r *Router) MayAsk(name, host string) bool {
	if !project.IsPackageName(name) || strings.Trim(path.Base(name), ".") == "" {
		return false
	}
	asked, replaced := r.settings.registryOf(name)
	allowed := []string{asked}
	if replaced != "" && !IsPublic(hostOf(asked)) {
		allowed = append(allowed, replaced)
	}
	isAllowedHost := slices.ContainsFunc(allowed, func(address string) bool { return hostOf(address) == host })
	if host != "" && !IsPublic(host) && !isAllowedHost {
		return false
	}
	return !slices.ContainsFunc(r.otherRoutes(name), func(route string) bool {
		isAllowed := slices.ContainsFunc(allowed, func(address string) bool { return placeOf(address) == placeOf(route) })
		return !isAllowed && !IsPublic(hostOf(route))
	})
}

// otherRoutes lists where the settings that may not choose a host would send a name.
func (r *Router) otherRoutes(name string) []string {
	scope, hasOwnRoute := scopeOf(name), r.settings.scopeRoute(name) != ""
	var addresses []string
	if scope == "@jsr" && !hasOwnRoute {
		addresses = append(addresses, "https://npm.jsr.io") // Several managers have this built in.
	}
	for _, routes := range slices.Concat(r.others, r.settings.variableRoutes(scope)) {
		var found []string
		if scope != "" {
			found = addressesFor(routes, scope)
		}
		if found == nil && !hasOwnRoute {
			found = addressesFor(routes, project.EveryScope)
		}
		addresses = append(addresses, found...)
	}
	return addresses
}

// variableRoutes returns the routes in the variables that have npm's keys, and are not the user's for npm.
func (s *settings) variableRoutes(scope string) (all [][]project.Route) {
	for _, prefixes := range [][]string{s.derivedPrefixes, pnpmPrefixes} {
		var routes []project.Route
		for routed, key := range map[string]string{project.EveryScope: "registry", scope: scope + ":registry"} {
			if address := s.variable(prefixes, key); address != "" {
				routes = append(routes, project.Route{Scope: routed, Address: address})
			}
		}
		all = append(all, routes)
	}
	return all
}

func addressesFor(routes []project.Route, scope string) (addresses []string) {
	for _, route := range routes {
		if route.Scope == scope {
			addresses = append(addresses, route.Address)
		}
	}
	return addresses
}

func hostOf(address string) string { return lockfile.ParseDownload(address).Host }

// placeOf returns a registry's host and path, which are the same however it is written.
func placeOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	_, folder, _ := strings.Cut(rest, "/")
	return hostOf(address) + "/" + strings.Trim(folder, "/")
}
