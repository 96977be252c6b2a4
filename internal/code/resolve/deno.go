package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// mappedImports is the part of an import map that holds for the files at or under scope.
type mappedImports struct {
	scope string
	// patterns are as substitute takes them. A target that starts with / is a name in the file system.
	patterns map[string]string
}

// readDeno adds what the deno.json at name says to p.
func (r *Resolver) readDeno(p *Package, name string) {
	config := r.document(name)
	p.manifest.Name, p.manifest.Exports = config.Get("name").Text(), config.Get("exports")
	p.tasks = map[string]string{}
	for task := range config.Get("tasks").All() {
		p.tasks[task.Key()] = cmp.Or(task.Text(), task.Get("command").Text())
	}
	p.addImportMap(p.Dir, config)
	if file := config.Get("importMap").Text(); file != "" {
		name := path.Join(p.Dir, file)
		separate := r.document(name)
		if !separate.Exists() {
			p.Unread = name
		}
		p.addImportMap(path.Dir(name), separate)
	}
	slices.SortStableFunc(p.importMap, func(a, b mappedImports) int { return len(b.scope) - len(a.scope) })
}

func (p *Package) addImportMap(dir string, config doctree.Node) {
	scopes := valuesIn(config.Get("scopes"))
	for _, scope := range sortedKeys(scopes) {
		p.addImports(dir, path.Join(dir, scope), textsIn(scopes[scope]))
	}
	p.addImports(dir, ".", textsIn(config.Get("imports")))
}

func (p *Package) addImports(dir, scope string, imports map[string]string) {
	patterns := map[string]string{}
	for _, key := range sortedKeys(imports) {
		target, _, _ := strings.Cut(imports[key], "?")
		target = fromCDN(strings.Replace(target, "npm:/", "npm:", 1))
		if strings.HasPrefix(target, ".") {
			target = path.Join("/", dir, target)
		}
		name, isPrefix := strings.CutSuffix(key, "/")
		if !isPrefix {
			patterns[name] = target
		}
		isPackage := strings.HasPrefix(target, "npm:")
		if isPrefix || isPackage {
			patterns[name+"/*"] = strings.TrimSuffix(target, "/") + "/*"
		}
		if isPackage {
			p.Dependencies[name] = "npm:" + packageTarget(nil, target).Declared
		}
	}
	p.importMap = append(p.importMap, mappedImports{scope, patterns})
}

// fromCDN respells the address of an npm package on a CDN as an npm: specifier.
func fromCDN(specifier string) string {
	for _, host := range []string{"esm.sh", "esm.run", "unpkg.com", "cdn.skypack.dev", "cdn.jsdelivr.net/npm"} {
		if name, ok := strings.CutPrefix(specifier, "https://"+host+"/"); ok {
			return "npm:" + strings.TrimSuffix(name, "/+esm")
		}
	}
	return specifier
}

// mapped resolves a specifier as Deno does, if the file is in a Deno project.
func (r *Resolver) mapped(from, specifier string) (Target, bool) {
	for p := r.Owner(path.Dir(from)); p != nil; p = p.Parent {
		for _, imports := range p.importMap {
			if !Within(from, imports.scope) {
				continue
			}
			for _, target := range substitute(imports.patterns, specifier, func(target string) []string { return []string{target} }) {
				if name, isPath := strings.CutPrefix(target, "/"); isPath {
					return r.pathTarget(p, path.Clean(name)), true
				}
				return packageTarget(p, target), true
			}
		}
		if name := fromCDN(specifier); p.importMap != nil && name != specifier {
			return packageTarget(p, name), true
		}
	}
	return Target{}, false
}
