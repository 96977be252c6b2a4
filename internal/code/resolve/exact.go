package resolve

import (
	"path"
	"slices"
	"strings"
)

// IsModule reports whether a file's name, or else its package's "type", makes it an ES module.
func (r *Resolver) IsModule(file string) bool {
	switch path.Ext(file) {
	case ".mjs", ".mts":
		return true
	case ".cjs", ".cts", ".json", ".node":
		return false
	}
	return r.Owner(path.Dir(file)).Document.Get("type").Text() == "module"
}

// LoadExactly returns the files that a subpath of the package in folder loads. Where Load allows for
// any loader, it gives nothing for what Node refuses. Only a bundler may have several to choose from.
func (r *Resolver) LoadExactly(folder, subpath string, asked Conditions) []string {
	p := r.PackageAt(folder)
	hasExports := len(targetsOf(p.manifest.Exports)) > 0
	taken, others := asked.choose(p.exported(), strings.TrimSuffix("./"+subpath, "/"))
	switch {
	case hasExports && asked.Bundler:
		return r.existing(folder, slices.Concat(taken, others))
	case hasExports:
		return r.existing(folder, taken)
	case asked.Import && !asked.Bundler && subpath != "":
		return r.existing(folder, []string{subpath})
	}
	found := r.loadFrom(folder, subpath, asked)
	if asked.Bundler {
		return slices.Concat(found.Files, found.Others)
	}
	return slices.DeleteFunc(found.Files, func(file string) bool {
		added, isExtended := strings.CutPrefix(file, path.Join(folder, subpath)+".")
		return isExtended && !slices.Contains([]string{"js", "json", "node"}, added)
	})
}

// existing returns the real names of those paths from folder that are files.
func (r *Resolver) existing(folder string, paths []string) []string {
	var files []string
	for _, name := range paths {
		if file := r.RealName(path.Join(folder, name)); file != "" && file != "." && !r.Entry(file).IsDir() {
			files = append(files, file)
		}
	}
	return files
}
