package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// The limits of one file of SBOMs.
const (
	maxComponents = 250_000
	maxSBOMEdges  = 1_000_000
)

// sbomReader holds what CycloneDX and SPDX have in common. It takes from the document's
// tree only the fields that a scan uses, so a fault in any other does no harm.
type sbomReader struct {
	*lockfile.Graph
	sbomDocument
	edges int
	// listed holds the package of each component that is neither a project nor a problem.
	listed []int
	// unidentified components could be npm packages, and unreadable ones are.
	unidentified, unreadable doubts
}

// sbomDocument is what holds for one SBOM of a file that may have several.
type sbomDocument struct {
	// linesAbove counts the file's lines before the document's first.
	linesAbove int
	// root is the package of the project that the SBOM is about.
	root int
	// byRef holds the packages by the id that the SBOM's graph uses. npm gives each copy of a version the same one.
	byRef map[string]int
	// byManager is set if npm or pnpm wrote the SBOM. Only they give the address that a package was
	// installed from: other tools put its source repository there, or a path in an image.
	byManager bool
	byNPM     bool
	bySyft    bool
}

// sbomFormatOf returns "" for a document that is no SBOM.
func sbomFormatOf(document doctree.Node) lockfile.Format {
	switch {
	case document.Get("lockfileVersion").Exists():
		return ""
	case document.Get("bomFormat").Exists():
		return lockfile.CycloneDX
	case document.Get("spdxVersion").Exists():
		return lockfile.SPDX
	}
	return ""
}

var errNoSBOM = errors.New("not an SBOM")

// mentionsSBOM spares nearly every lockfile a second parse.
func mentionsSBOM(data []byte) bool {
	return bytes.Contains(data, []byte("bomFormat")) || bytes.Contains(data, []byte("spdxVersion"))
}

// readSBOM reads one SBOM, or several that follow one another, as those of `pnpm sbom --split` do.
func readSBOM(name string, data []byte) (*lockfile.Graph, error) {
	if !mentionsSBOM(data) {
		return nil, errNoSBOM
	}
	text := data
	document, err := doctree.ParseJSON(text)
	if err != nil {
		text = firstJSONValue(data)
		document, err = doctree.ParseJSON(text)
	}
	if sbomFormatOf(document) == "" {
		return nil, errNoSBOM
	}
	r := &sbomReader{Graph: &lockfile.Graph{Path: name}}
	for {
		if err == nil {
			err = r.readDocument(document)
		}
		if syntax, ok := errors.AsType[*doctree.Error](err); ok {
			err = r.errorAt(r.linesAbove+syntax.Line, "%s; %s", syntax.Message, exportSBOM)
		}
		if err != nil {
			return nil, err
		}
		if data = data[len(text):]; len(bytes.TrimSpace(data)) == 0 {
			r.settle()
			return r.Graph, nil
		}
		r.linesAbove += bytes.Count(text, []byte{'\n'})
		text = firstJSONValue(data)
		document, err = doctree.ParseJSON(text)
	}
}

func (r *sbomReader) errorAt(line int, format string, args ...any) error {
	return &lockfile.Error{Path: r.Path, Line: line, Message: fmt.Sprintf(format, args...)}
}

// firstJSONValue returns all of data if it does not start with a whole value.
func firstJSONValue(data []byte) []byte {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if decoder.SkipValue() != nil {
		return data
	}
	return data[:decoder.InputOffset()]
}

// readDocument adds one SBOM. The first is about the project, and each further one about a workspace.
func (r *sbomReader) readDocument(document doctree.Node) error {
	format := sbomFormatOf(document)
	if format == "" {
		return r.errorAt(r.lineOf(document), "what follows the SBOM here is no SBOM; remove it, or %s", exportSBOM)
	}
	if err := document.CheckKeys(); err != nil {
		return err
	}
	r.Format, r.Product = format, "" // What is said of one product does not speak for several.
	r.sbomDocument = sbomDocument{linesAbove: r.linesAbove, root: r.AddRoot(".", "", "", 0), byRef: map[string]int{}}
	read := r.readCycloneDX
	if format == lockfile.SPDX {
		read = r.readSPDX
	}
	if err := read(document); err != nil {
		return err
	}
	if r.root > 0 {
		r.Packages[r.root].Dir = folderNamedAfter(r.Packages[r.root].Name)
	}
	r.markLinks()
	if r.edges > maxSBOMEdges {
		return r.tooLarge(maxSBOMEdges, "dependencies")
	}
	return nil
}

// folderNamedAfter stands in for a workspace's folder, which an SBOM does not give.
func folderNamedAfter(name string) string { return cmp.Or(strings.Trim(name, "."), "unnamed") }

// see opens the account of a document's components.
func (r *sbomReader) see(count int) error {
	r.Account.Seen += count
	if max(r.Account.Seen, len(r.Roots)) > maxComponents {
		return r.tooLarge(maxComponents, "components")
	}
	return nil
}

func (r *sbomReader) tooLarge(limit int, what string) error {
	return r.errorAt(0, "the SBOM has more than the limit of %s %s; export one for each part of the project", plaintext.Number(limit), what)
}

func (r *sbomReader) lineOf(node doctree.Node) int { return r.linesAbove + node.Line() }

// fields yields a map's values for a key, which some tools write in another letter case.
func fields(holder doctree.Node, key string) iter.Seq[doctree.Node] {
	return func(yield func(doctree.Node) bool) {
		for child := range holder.All() {
			if strings.EqualFold(child.Key(), key) && !yield(child) {
				return
			}
		}
	}
}

func field(holder doctree.Node, key string) doctree.Node {
	for value := range fields(holder, key) {
		return value
	}
	return doctree.Node{}
}

func fieldText(holder doctree.Node, key string) string {
	return strings.TrimSpace(field(holder, key).Text())
}

// fieldItems yields the items of a list. PowerShell, among others, writes a list of one as its item.
func fieldItems(holder doctree.Node, key string) iter.Seq[doctree.Node] {
	return func(yield func(doctree.Node) bool) {
		for value := range fields(holder, key) {
			if value.Kind() != doctree.List {
				if (value.Len() > 0 || value.Text() != "") && !yield(value) {
					return
				}
				continue
			}
			for item := range value.All() {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// depend adds the edge between two components, if the SBOM lists both.
func (r *sbomReader) depend(fromRef, toRef string, kind lockfile.Kind) {
	from, hasFrom := r.byRef[fromRef]
	to, hasTo := r.byRef[toRef]
	if !hasFrom || !hasTo || from == to || to == r.root {
		return
	}
	if r.edges++; r.edges <= maxSBOMEdges {
		r.Link(from, lockfile.Dependency{Name: r.Packages[to].Name, Kind: kind, To: to})
	}
}

// markLinks finds the links to a project's own folders, which Syft lists without a version beside the folder itself.
func (r *sbomReader) markLinks() {
	if !r.bySyft {
		return
	}
	packages := r.Packages[r.root:]
	hasVersion := map[string]bool{}
	for _, p := range packages {
		hasVersion[p.Name] = hasVersion[p.Name] || p.Version != ""
	}
	for i, p := range packages {
		if p.Source == lockfile.Registry && p.Version == "" && hasVersion[p.Name] {
			packages[i].Source = lockfile.File
		}
	}
}

// settle completes the graph and its account, once all that the file says is in it.
func (r *sbomReader) settle() {
	r.closeAccount()
	// Syft lists the project among the components, and gives the root no edges.
	if len(r.Packages[0].Dependencies) == 0 {
		r.Adopt(lockfile.Undeclared, func(i int) (name, spec string, ok bool) {
			return r.Packages[i].Name, "", len(r.Packages[i].Dependencies) > 0
		})
	}
	// A scope that the SBOM states stands. The others follow from the edges.
	stated := make([]lockfile.Scope, len(r.Packages))
	for i, p := range r.Packages {
		stated[i] = p.Scope
	}
	r.DoubtUnreached(nil)
	r.Finish()
	for i, scope := range stated {
		r.Packages[i].Scope = cmp.Or(scope, r.Packages[i].Scope)
	}
}

// noteIncomplete takes note of the place where an SBOM says that it lacks components.
func (r *sbomReader) noteIncomplete(at doctree.Node) {
	r.Gaps = append(r.Gaps, lockfile.Gap{Path: r.Path, Line: r.lineOf(at),
		Message: "the SBOM says that it is incomplete, so some packages were not checked; export a whole one, or scan the lockfile"})
}

// noteTool takes note of a tool that wrote the SBOM.
func (r *sbomReader) noteTool(name string) {
	r.byNPM = r.byNPM || name == "npm/cli"
	r.byManager = r.byManager || r.byNPM || name == "pnpm"
	r.bySyft = r.bySyft || strings.HasSuffix(name, "syft")
}
