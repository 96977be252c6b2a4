package lockfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// declaration is a dependency as a manifest, or a lockfile's copy of one, lists it.
type declaration struct {
	name, spec string
	kind       Kind
	line       int
}

// sections is in order of precedence: a name listed twice takes the first kind.
var sections = [...]struct {
	key  string
	kind Kind
}{{"optionalDependencies", Optional}, {"dependencies", Regular}, {"devDependencies", Development}, {"peerDependencies", Peer}}

// declarations lists, once each, the dependencies in an entry or a manifest.
func declarations(entry doctree.Node) []declaration {
	var list []declaration
	seen := map[string]bool{}
	for _, section := range sections {
		for node := range entry.Get(section.key).All() {
			// A key of "//" is the customary way to write a comment.
			if name := node.Key(); name != "" && name[0] != '/' && !seen[name] {
				seen[name] = true
				list = append(list, declaration{name, node.Text(), section.kind, node.Line()})
			}
		}
	}
	return list
}

func (d declaration) edge(to int) Dependency {
	return Dependency{Name: d.name, Spec: d.spec, Kind: d.kind, To: to}
}

// required reports whether every manager locks such a dependency.
func (d declaration) required() bool { return d.kind == Regular || d.kind == Development }

// beside returns the path of a file given relative to the lockfile's folder.
func (b *builder) beside(elem ...string) string {
	return path.Join(path.Dir(b.Path), path.Join(elem...))
}

// manifestOf reads a root's package.json, and takes from it the name and version
// that the lockfile lacks. It returns nil if there is none or it is unreadable.
func (b *builder) manifestOf(root int) *manifest.Manifest {
	p := &b.Packages[root]
	m := b.readManifest(b.beside(p.Dir, manifest.FileName))
	if m != nil && p.Name == "" {
		p.Name = m.Name
	}
	if m != nil && p.Version == "" {
		p.Version = m.Version
	}
	return m
}

func (b *builder) readManifest(name string) *manifest.Manifest {
	if !fs.ValidPath(name) {
		return nil
	}
	m, err := manifest.Read(b.fsys, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		gap, cause := Gap{Path: name, Stale: true, Workspace: b.folderOfFile(name)}, textfile.Cause(err).Error()
		var syntax *doctree.Error
		if errors.As(err, &syntax) {
			gap.Line, cause = syntax.Line, syntax.Message
		}
		gap.Message = fmt.Sprintf("this manifest cannot be read (%s), so it was not compared with %s; repair it", cause, path.Base(b.Path))
		b.addGap(gap)
	}
	return m
}

func (b *builder) stale(m *manifest.Manifest, d declaration, fault string) {
	b.addGap(Gap{Path: m.Path, Line: d.line, Stale: true, Workspace: b.folderOfFile(m.Path), Name: d.name, Spec: plaintext.WithoutSecrets(d.spec),
		Message: fmt.Sprintf("%.200s is declared here but %s %s; run %s", request(d.name, d.spec), path.Base(b.Path), fault, b.install())})
}

func (b *builder) notLocked(m *manifest.Manifest, d declaration) {
	b.stale(m, d, "does not lock it, so it was not checked")
}

// compare checks the edges that the lockfile gave a root against its manifest.
// find returns the package that a dependency the root lacks would load, or none.
func (b *builder) compare(root int, m *manifest.Manifest, excused func(declaration) bool, find func(name string) int) {
	if m == nil {
		return
	}
	edges := make(map[string]int, len(b.Packages[root].Dependencies))
	for i, d := range slices.Backward(b.Packages[root].Dependencies) {
		edges[d.Name] = i
	}
	for _, d := range declarations(m.Document) {
		i, locked := edges[d.name]
		switch {
		case locked:
			b.compareEdge(&b.Packages[root].Dependencies[i], m, d, excused(d))
		case d.kind != Peer && !excused(d):
			b.notLocked(m, d)
			if to := find(d.name); to != none && d.kind != Development {
				b.Packages[to].Scope = Unknown
			}
		}
	}
}

func (b *builder) compareEdge(edge *Dependency, m *manifest.Manifest, d declaration, excused bool) {
	if edge.Kind == Development && (d.kind == Regular || d.kind == Optional) {
		edge.Kind = Undeclared
		b.stale(m, d, "has it for development only")
	}
	if edge.Spec == d.spec || d.kind == Peer {
		return
	}
	if to := &b.Packages[edge.To]; excused {
		edge.Spec = d.spec
	} else if to.Source == Registry && excludes(d.spec, to.Version) && !slices.Contains(b.specsOf(m)[d.name], edge.Spec) {
		b.stale(m, d, fmt.Sprintf("locks %.100s", to.Version))
	}
}

// document returns the content of a manifest that may be nil.
func document(m *manifest.Manifest) doctree.Node {
	if m == nil {
		return doctree.Node{}
	}
	return m.Document
}

// workspaceGlobs reads the list of workspaces in a file. One past the limits makes Read fail.
func (b *builder) workspaceGlobs(file string, list doctree.Node) manifest.Workspaces {
	globs, err := manifest.WorkspacesOf(list)
	if refusal, ok := errors.AsType[*doctree.Error](err); ok {
		b.refusal = &Error{Path: file, Line: refusal.Line, Message: refusal.Message}
	}
	return globs
}

// workspacesIn reads the list under a key of a manifest that may be nil.
func (b *builder) workspacesIn(m *manifest.Manifest, key string) manifest.Workspaces {
	if m == nil {
		return nil
	}
	return b.workspaceGlobs(m.Path, m.Document.Get(key))
}

// folderOfFile returns a file's folder, relative to the lockfile's.
func (b *builder) folderOfFile(name string) string {
	dir, _ := filepath.Rel(path.Dir(b.Path), path.Dir(name)) // Both are below one root.
	return filepath.ToSlash(dir)
}
