package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// ToolPin is a line of a manifest that names a program for the project's developers.
type ToolPin struct {
	// Package is the npm package that advisories know the program by, or "node".
	Package string
	NodePin
}

// ToolPins lists what packageManager and devEngines name in the folder dir.
func ToolPins(fsys fs.FS, dir string) []ToolPin {
	var pins []ToolPin
	file := path.Join(dir, FileName)
	add := func(name, text string, line int) {
		pin := ToolPin{Package: name, NodePin: newPin(file, line, text)}
		// Yarn 2 and later is another program than npm's yarn.
		if v, _ := semver.Parse(text); name == "yarn" && v.Major >= 2 {
			pin.Package = "@yarnpkg/cli"
		}
		pins = append(pins, pin)
	}
	isManager := func(name string) bool { return slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name) }
	manifest := ReadFile(fsys, file).Document
	field := manifest.Get("packageManager")
	if name, version, _ := strings.Cut(field.Text(), "@"); isManager(name) {
		add(name, version, field.Line())
	}
	for _, key := range []string{"packageManager", "runtime"} {
		section := manifest.Get("devEngines").Get(key)
		engines := []doctree.Node{section}
		if section.Kind() == doctree.List {
			engines = slices.Collect(section.All())
		}
		for _, engine := range engines {
			if name, version := engine.Get("name").Text(), engine.Get("version"); isManager(name) || name == "node" {
				add(name, strings.TrimPrefix(version.Text(), "="), version.Line())
			}
		}
	}
	return pins
}
