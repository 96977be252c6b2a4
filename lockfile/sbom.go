package lockfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// sbomReader holds what CycloneDX and SPDX have in common.
type sbomReader struct {
	*builder
	// byRef holds the packages by the id that the SBOM's graph uses. npm gives each copy of a version the same one.
	byRef map[string]int
	// byManager is set if npm or pnpm wrote the SBOM. Only they give the address that a package was
	// installed from: other tools put its source repository there, or a path in an image.
	byManager bool
	byNPM     bool
	bySyft    bool
	hasPURL   bool
	// unidentified lists the libraries that could be npm packages, and have no package URL to tell by.
	unidentified []component
}

// component is one item of an SBOM.
type component struct {
	ref, name, version, purl string
	line                     int
	// address is where the package is said to come from.
	address string
	// source is set if the SBOM says outright that the package is not from a registry.
	source Source
	// scope is empty if the SBOM does not say.
	scope Scope
	// isLibrary is false for what the SBOM calls an operating system, an application or the like.
	isLibrary bool
}

// readSBOM reads a JSON document if it is an SBOM, and refuses one of the kinds that it cannot read.
func (b *builder) readSBOM(document doctree.Node, data []byte) (isSBOM bool, err error) {
	if document.Get("lockfileVersion").Exists() {
		return false, nil
	}
	r := &sbomReader{builder: b, byRef: map[string]int{}}
	var read func(doctree.Node, []byte) error
	switch what := describeUnsupportedJSON(document); {
	case document.Get("bomFormat").Exists():
		b.Format, read = CycloneDX, r.readCycloneDX
	case document.Get("spdxVersion").Exists():
		b.Format, read = SPDX, r.readSPDX
	case what != "":
		return true, b.errorAt(0, "this is %s", what)
	default:
		return false, nil
	}
	if err := document.CheckKeys(); err != nil {
		return true, err
	}
	b.addRoot(".", "", "", 0)
	return true, read(document, data)
}

func (g *Graph) isSBOM() bool { return g.Format == CycloneDX || g.Format == SPDX }

// invalid words a decoder's error.
func (r *sbomReader) invalid(err error, data []byte) error {
	line, cause := 0, err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = lineAt(data, min(int(syntax.Offset), len(data)))
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = fmt.Sprintf("%q cannot hold a JSON %s", mismatch.Field, mismatch.Value)
	}
	return r.errorAt(line, "the SBOM is not valid: %.200s; %s", cause, exportSBOM)
}

// nodesOf returns the node of each of the count items that a decoder found in a list.
func nodesOf(list doctree.Node, count int) []doctree.Node {
	nodes := slices.Collect(list.All())
	// A decoder also takes a key in the wrong case, which list then does not stand for.
	return append(nodes, make([]doctree.Node, max(count-len(nodes), 0))...)
}

// setProject takes the component that the SBOM is about as the root, which is not matched.
func (r *sbomReader) setProject(c component) {
	root := &r.Packages[0]
	root.Name, root.Version, root.Line = c.name, c.version, c.line
	if name, _, err := purl.Parse(c.purl); err == nil {
		root.Name = name
	}
	r.byRef[c.ref] = 0
}

func (r *sbomReader) addComponent(c component) {
	p := Package{Name: c.name, Version: c.version, Source: Other, Scope: c.scope, Line: c.line}
	r.hasPURL = r.hasPURL || c.purl != "" || c.source != ""
	_, isVersion := semver.Parse(c.version)
	mayBeFromNPM := c.isLibrary && isVersion && manifest.IsPackageName(c.name)
	if mayBeFromNPM && c.purl == "" && c.source == "" {
		r.unidentified = append(r.unidentified, c)
	}
	switch name, version, err := purl.Parse(c.purl); {
	case err == nil:
		p.Name, p.Version, p.Source = name, cmp.Or(version, c.version), Registry
		r.classify(&p, c.address)
	case c.purl != "" && !errors.Is(err, purl.ErrOtherEcosystem):
		r.addGap(Gap{Path: r.Path, Line: c.line,
			Message: fmt.Sprintf("the package URL of %.200s cannot be read, so it was not checked; %s", c.name, exportSBOM)})
	}
	if c.source != "" {
		p.Source = c.source
	}
	index := r.add(p)
	if p.Source == Workspace {
		r.Packages[index].Dir = cmp.Or(strings.Trim(p.Name, "."), "unnamed")
		r.Roots = append(r.Roots, index)
	}
	if _, isTaken := r.byRef[c.ref]; !isTaken && c.ref != "" {
		r.byRef[c.ref] = index
	}
}

// classify finds the components that have an npm package URL and do not come from a registry.
func (r *sbomReader) classify(p *Package, address string) {
	switch {
	case p.Version == "0.0.0-use.local": // Berry's version of a workspace, as Syft passes it on
		p.Source, p.Version = Workspace, ""
	case p.Version == "UNKNOWN": // Syft's
		p.Version = ""
	case strings.Contains(p.Version, ":"): // pnpm's "file:../local"
		if source := sourceOf(p.Version); source != Registry {
			p.Download = ParseDownload(p.Version)
			p.Source, p.Version = source, ""
		}
	case r.byManager && strings.Contains(address, ":"):
		p.Download = ParseDownload(address)
		// A web address may be a private registry's.
		if source := sourceOf(address); source == Git || strings.HasPrefix(address, "file:") {
			p.Source = source
		}
	}
}

// depend adds the edge between two components, if the SBOM lists both.
func (r *sbomReader) depend(fromRef, toRef string, kind Kind) {
	from, hasFrom := r.byRef[fromRef]
	if to, hasTo := r.byRef[toRef]; hasFrom && hasTo && from != to && to != 0 {
		r.link(from, Dependency{Name: r.Packages[to].Name, Kind: kind, To: to})
	}
}

// settle completes the graph, once all that the SBOM says is in it.
func (r *sbomReader) settle() {
	if count := len(r.Packages) - 1; count > 0 && !r.hasPURL {
		r.addGap(Gap{Path: r.Path,
			Message: "no component has a package URL, so none could be checked; " + exportSBOM + " with a tool that writes them"})
	} else if len(r.unidentified) > 0 {
		first := r.unidentified[0]
		r.addGap(Gap{Path: r.Path, Line: first.line, Stale: true, Message: fmt.Sprintf(
			"%s with no package URL went unchecked, such as %.200s; if that is from npm, check it with fscan NAME@VERSION",
			plaintext.Count(len(r.unidentified), "component"), request(first.name, first.version))})
	}
	r.markLinks()
	// Syft lists the project among the components, and gives the root no edges.
	if len(r.Packages[0].Dependencies) == 0 {
		r.adopt(Undeclared, func(i int) (name, spec string, ok bool) {
			return r.Packages[i].Name, "", len(r.Packages[i].Dependencies) > 0
		})
	}
}

// finishSBOM lets a scope that the SBOM states stand. The others follow from the edges.
func (b *builder) finishSBOM() *Graph {
	stated := make([]Scope, len(b.Packages))
	for i, p := range b.Packages {
		stated[i] = p.Scope
	}
	b.doubtUnreached(nil)
	g := b.finish()
	for i, scope := range stated {
		g.Packages[i].Scope = cmp.Or(scope, g.Packages[i].Scope)
	}
	return g
}

// markLinks finds the links to a project's own folders, which Syft lists without a version beside the folder itself.
func (r *sbomReader) markLinks() {
	hasVersion := map[string]bool{}
	for _, p := range r.Packages {
		hasVersion[p.Name] = hasVersion[p.Name] || p.Version != ""
	}
	for i, p := range r.Packages {
		if r.bySyft && p.Source == Registry && p.Version == "" && hasVersion[p.Name] {
			r.Packages[i].Source = File
		}
	}
}

// noteTool takes note of a tool that wrote the SBOM.
func (r *sbomReader) noteTool(name string) {
	r.byNPM = r.byNPM || name == "npm/cli"
	r.byManager = r.byManager || r.byNPM || name == "pnpm"
	r.bySyft = r.bySyft || strings.HasSuffix(name, "syft")
}
