package resolve

import (
	"cmp"
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// tsconfig is what the TypeScript settings of a folder say about imports.
// All its paths are names in the file system.
type tsconfig struct {
	baseURL, outDir string
	paths           map[string][]string
	output          Output
}

// Output is what TypeScript is told to make of imports, in lower case. A setting that is not given is empty.
type Output struct{ Module, Resolution string }

// OutputOf returns the settings that hold for a file.
func (r *Resolver) OutputOf(file string) Output { return r.config(path.Dir(file)).output }

// config returns the settings of the nearest tsconfig.json or jsconfig.json.
func (r *Resolver) config(dir string) *tsconfig {
	if known, ok := r.configs[dir]; ok {
		return known
	}
	config := &tsconfig{paths: map[string][]string{}}
	switch {
	case r.Entry(path.Join(dir, "tsconfig.json")) != nil:
		r.applyConfig(config, path.Join(dir, "tsconfig.json"), map[string]bool{})
	case r.Entry(path.Join(dir, "jsconfig.json")) != nil:
		r.applyConfig(config, path.Join(dir, "jsconfig.json"), map[string]bool{})
	case dir != ".":
		config = r.config(path.Dir(dir))
	}
	r.configs[dir] = config
	return config
}

func (r *Resolver) applyConfig(config *tsconfig, name string, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	// Settings that cannot be read say nothing: an import that is then not resolved gives an unknown value.
	file, _ := doctree.ParseJSON([]byte(r.SmallText(name)))
	dir := path.Dir(name)
	// Vite's templates keep the paths in a referenced file beside an empty tsconfig.json.
	for reference := range file.Get("references").All() {
		if referenced := path.Join(dir, reference.Get("path").Text()); path.Dir(referenced) == dir && path.Ext(referenced) == ".json" {
			r.applyConfig(config, referenced, seen)
		}
	}
	for _, base := range textsOf(file.Get("extends")) {
		extended := path.Join(dir, base)
		if name, subpath := splitSpecifier(base); r.workspaces[name] != nil {
			extended = path.Join(r.workspaces[name].Dir, subpath)
		}
		r.applyConfig(config, strings.TrimSuffix(extended, ".json")+".json", seen)
	}
	options := file.Get("compilerOptions")
	if baseURL := options.Get("baseUrl"); baseURL.Exists() {
		config.baseURL = path.Join(dir, baseURL.Text())
	}
	if outDir := options.Get("outDir").Text(); outDir != "" {
		config.outDir = path.Join(dir, outDir)
	}
	config.output.Module = cmp.Or(strings.ToLower(options.Get("module").Text()), config.output.Module)
	config.output.Resolution = cmp.Or(strings.ToLower(options.Get("moduleResolution").Text()), config.output.Resolution)
	if config.baseURL != "" {
		dir = config.baseURL
	}
	for targets := range options.Get("paths").All() {
		pattern := targets.Key()
		config.paths[pattern] = nil
		for _, target := range textsOf(targets) {
			config.paths[pattern] = append(config.paths[pattern], path.Join(dir, target))
		}
	}
}

// textsOf reads a list of strings, or one by itself.
func textsOf(node doctree.Node) []string {
	if node.Text() != "" {
		return []string{node.Text()}
	}
	var texts []string
	for item := range node.All() {
		texts = append(texts, item.Text())
	}
	return texts
}

// substitute finds the pattern that fits name best, as tsconfig's "paths" and
// package.json's "exports" and "imports" do, and returns its targets with * filled in.
func substitute[V any](patterns map[string]V, name string, targets func(V) []string) []string {
	if exact, ok := patterns[name]; ok {
		return targets(exact)
	}
	best, bestPrefix, filling := "", -1, ""
	for pattern := range patterns {
		prefix, suffix, hasStar := strings.Cut(pattern, "*")
		fits := hasStar && len(name) >= len(prefix)+len(suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
		if fits && cmp.Or(len(prefix)-bestPrefix, len(pattern)-len(best), strings.Compare(pattern, best)) > 0 {
			best, bestPrefix = pattern, len(prefix)
			filling = name[len(prefix) : len(name)-len(suffix)]
		}
	}
	if bestPrefix < 0 {
		return nil
	}
	var filled []string
	for _, target := range targets(patterns[best]) {
		filled = append(filled, strings.ReplaceAll(target, "*", filling))
	}
	return filled
}
