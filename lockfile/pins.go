package lockfile

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Manifest is the format of a graph of pins: the exact versions that one file asks for.
const Manifest Format = "manifest"

// pin is a request that only one version can answer, so it needs no lockfile to be matched.
type pin struct {
	declaration
	target descriptor
	// file has the request. owner names the project or workspace that it belongs to.
	file, owner string
}

// pinnedBy returns the one package and version that a request allows, if there is only one.
func pinnedBy(name, request string) (descriptor, bool) {
	if target, rest, isAlias := spec.Alias(request); isAlias {
		name, request = target, rest
	}
	version := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(request), "npm:"), "=v ")
	_, isExact := semver.Parse(version)
	return descriptor{name, version}, isExact
}

// ReadPins returns the versions that a package.json pins, as a graph of the format [Manifest].
// It serves a manifest that has no lockfile; for the others see [Graph.Pins].
func ReadPins(fsys fs.FS, name string) (*Graph, error) {
	m, err := project.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	return PinsOf(m, func(string) bool { return false }), nil
}

// PinsOf is [ReadPins] for a manifest that is already read. It leaves out the names of workspaces.
func PinsOf(m *project.Manifest, isWorkspace func(name string) bool) *Graph {
	var pins []pin
	for _, d := range everyDeclaration(m.Document) {
		if target, ok := pinnedBy(d.name, d.spec); ok && !d.optionalPeer && !isWorkspace(target.name) {
			pins = append(pins, pin{declaration: d, target: target})
		}
	}
	return pinGraph(m.Path, m.Name, pins)
}

func pinGraph(file, owner string, pins []pin) *Graph {
	g := &Graph{Path: file, Format: Manifest}
	root := g.AddRoot(".", owner, "", 0)
	for _, p := range pins {
		g.Link(root, p.edge(g.Add(Package{Name: p.target.name, Version: p.target.spec, Source: Registry, Line: p.line})))
	}
	g.Finish()
	return g
}

// findPins fills in Graph.Pins, with the pins that the lockfile lacks.
func (c *comparison) findPins() {
	pins := append(c.pinnedRequests(), c.pinnedOverrides()...)
	if len(pins) == 0 {
		return
	}
	locked := make(map[string][]*Package, len(pins))
	for _, p := range pins {
		locked[p.name] = nil
		locked[p.target.name] = nil
	}
	for i := range c.Packages {
		if copies, isPinned := locked[c.Packages[i].Name]; isPinned {
			locked[c.Packages[i].Name] = append(copies, &c.Packages[i])
		}
	}
	var files []string
	byFile := map[string][]pin{}
	for _, p := range pins {
		copies := locked[p.target.name]
		answers := func(copy *Package) bool { return copy.Source == Workspace || semver.Same(copy.Version, p.target.spec) }
		overridesNothing := p.kind == Undeclared && len(locked[p.name]) == 0
		if overridesNothing || slices.ContainsFunc(copies, answers) {
			continue
		}
		if byFile[p.file] == nil {
			files = append(files, p.file)
		}
		byFile[p.file] = append(byFile[p.file], p)
	}
	for _, file := range files {
		c.Pins = append(c.Pins, pinGraph(file, byFile[file][0].owner, byFile[file]))
	}
}

// pinnedRequests lists what the project and its workspaces pin, after catalogs and overrides.
func (c *comparison) pinnedRequests() []pin {
	var pins []pin
	for _, root := range c.Roots {
		m := c.manifests[root]
		for _, d := range c.requests(m) {
			if target, ok := pinnedBy(d.name, c.wanted(root, d.name, d.spec)); ok && c.installs(d) {
				pins = append(pins, pin{declaration: d, target: target, file: m.Path, owner: m.Name})
			}
		}
	}
	return pins
}

// pinnedOverrides lists the overrides that send every copy of a package to one version.
func (c *comparison) pinnedOverrides() []pin {
	var pins []pin
	for _, rule := range c.declaredOverrides() {
		coversAll := len(rule.Parents) == 0 && rule.Range == ""
		if target, ok := pinnedBy(rule.Name, c.overrideSpec(rule)); ok && coversAll {
			d := declaration{name: rule.Name, spec: rule.Spec, kind: Undeclared, line: rule.Line}
			pins = append(pins, pin{declaration: d, target: target, file: rule.File, owner: c.Packages[0].Name})
		}
	}
	return pins
}
