package resolve

import (
	"path"
	"strings"
)

// isInstalled reports whether a path lies in a package that a package manager put there.
// Projects also keep modules of their own in a node_modules, to import them by a short name.
func (r *Resolver) isInstalled(from *Package, name string) bool {
	i := strings.LastIndex("/"+name, "/node_modules/")
	if i < 0 {
		return false
	}
	dir := path.Clean(name[:i])
	module, _ := splitSpecifier(name[i+len("node_modules/"):])
	if strings.HasPrefix(module, ".") || from.Sees(module) || r.Locked[module] {
		return true
	}
	// Without a lockfile, only its place and its manifest tell.
	return r.Locked == nil && r.hasManifest(dir) && r.hasManifest(path.Join(dir, "node_modules", module))
}

// ownModule returns the project's own file that Node finds for a bare specifier in a node_modules, or "".
func (r *Resolver) ownModule(from, specifier string) string {
	for dir := range r.Upwards(from) {
		if r.Entry(path.Join(dir, "node_modules")) == nil {
			continue
		}
		name := path.Join(dir, "node_modules", specifier)
		if r.isInstalled(r.Owner(from), name) {
			return ""
		}
		if file := r.fileOrPackageAt(name); file != "" {
			return file
		}
	}
	return ""
}
