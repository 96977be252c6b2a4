package project

import (
	"cmp"
	"io/fs"
	"path"
	"strings"
	"unicode"
)

// PNPMSetting returns a setting, named in camel case, that pnpm takes from its own file in dir or else from .npmrc.
func PNPMSetting(fsys fs.FS, dir, name string) string {
	var dashed strings.Builder
	for _, letter := range name {
		if unicode.IsUpper(letter) {
			dashed.WriteByte('-')
		}
		dashed.WriteRune(unicode.ToLower(letter))
	}
	return cmp.Or(in(PNPMSettings, name).Read(fsys, dir).Text(), in(NPMSettings, dashed.String()).Read(fsys, dir).Text())
}

// PNPMWorkspace returns the way up from dir to the nearest folder with pnpm's settings, or ".".
func PNPMWorkspace(fsys fs.FS, dir string) string {
	for up := "."; fs.ValidPath(path.Join(dir, up)); up = path.Join(up, "..") {
		if _, err := fs.Stat(fsys, path.Join(dir, up, PNPMSettings)); err == nil {
			return up
		}
	}
	return "."
}

// PNPMHooks names the code by which the project in dir takes part in pnpm's resolving, or returns "".
// It counts what any pnpm runs: 10 obeys .npmrc and 12 does not, while only 12 loads .pnpmfile.mjs.
func PNPMHooks(fsys fs.FS, dir string) string {
	// pnpm 5 and older read pnpmfile.js.
	for _, name := range []string{".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js"} {
		if _, err := fs.Stat(fsys, path.Join(dir, name)); err == nil {
			return name
		}
	}
	count := func(place Place) int { return place.Read(fsys, dir).Len() }
	switch {
	case PNPMSetting(fsys, dir, "pnpmfile") != "" || count(in(PNPMSettings, "pnpmfile")) > 0:
		return "a pnpmfile"
	case count(in(PNPMSettings, "configDependencies"))+count(in(FileName, "pnpm", "configDependencies")) > 0:
		return "configDependencies"
	}
	return ""
}
