package resolve

import (
	"encoding/json"
	"path"
	"strings"
)

// tsconfig is what the TypeScript settings of a folder say about imports.
// All its paths are names in the file system.
type tsconfig struct {
	baseURL, outDir string
	paths           map[string][]string
}

type tsconfigJSON struct {
	Extends         json.RawMessage
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL *string
		OutDir  string
		Paths   map[string][]string
	}
}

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
	var file tsconfigJSON
	r.decode(name, &file)
	dir := path.Dir(name)
	// Vite's templates keep the paths in a referenced file beside an empty tsconfig.json.
	for _, reference := range file.References {
		if referenced := path.Join(dir, reference.Path); path.Dir(referenced) == dir && path.Ext(referenced) == ".json" {
			r.applyConfig(config, referenced, seen)
		}
	}
	for _, base := range targetsOf(file.Extends) {
		extended := path.Join(dir, base)
		if name, subpath := splitSpecifier(base); r.workspaces[name] != nil {
			extended = path.Join(r.workspaces[name].Dir, subpath)
		}
		r.applyConfig(config, strings.TrimSuffix(extended, ".json")+".json", seen)
	}
	options := file.CompilerOptions
	if options.BaseURL != nil {
		config.baseURL = path.Join(dir, *options.BaseURL)
	}
	if options.OutDir != "" {
		config.outDir = path.Join(dir, options.OutDir)
	}
	if config.baseURL != "" {
		dir = config.baseURL
	}
	for pattern, targets := range options.Paths {
		config.paths[pattern] = nil
		for _, target := range targets {
			config.paths[pattern] = append(config.paths[pattern], path.Join(dir, target))
		}
	}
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
		if fits && (len(prefix) > bestPrefix || (len(prefix) == bestPrefix && pattern > best)) {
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
