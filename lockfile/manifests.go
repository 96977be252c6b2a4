package lockfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// declaration is a dependency as a manifest, or a lockfile's copy of one, lists it.
type declaration struct {
	name, spec string
	kind       Kind
	line       int
	// optionalPeer is set for a peer that no manager fetches.
	optionalPeer bool
}

// sections is in order of precedence: a name listed twice takes the first kind.
var sections = [...]struct {
	key  string
	kind Kind
}{{"optionalDependencies", Optional}, {"dependencies", Regular}, {"devDependencies", Development}, {"peerDependencies", Peer}}

// everyDeclaration lists the dependencies in an entry or a manifest. A name may be in several sections.
func everyDeclaration(entry doctree.Node) []declaration {
	var list []declaration
	optional := map[string]bool{}
	for peer := range entry.Get("peerDependenciesMeta").All() {
		optional[peer.Key()] = peer.Get("optional").True()
	}
	for _, section := range sections {
		items := entry.Get(section.key)
		list = slices.Grow(list, items.Len())
		for node := range items.All() {
			// A key of "//" is the customary way to write a comment.
			if name := node.Key(); name != "" && name[0] != '/' {
				list = append(list, declaration{name, node.Text(), section.kind, node.Line(), section.kind == Peer && optional[name]})
			}
		}
	}
	return list
}

// declarations lists each name once. As in Node.js, the last of a key that is repeated in one section wins.
func declarations(entry doctree.Node) []declaration {
	all := everyDeclaration(entry)
	list, positions := all[:0], map[string]int{}
	for _, d := range all {
		if i, seen := positions[d.name]; !seen {
			positions[d.name], list = len(list), append(list, d)
		} else if list[i].kind == d.kind {
			list[i] = d
		}
	}
	return list
}

// specsOf lists every range that a manifest gives for a name, but as a peer.
func (c *comparison) specsOf(m *project.Manifest) map[string][]string {
	specs, ok := c.specs[m]
	if !ok {
		specs = map[string][]string{}
		for _, d := range everyDeclaration(document(m)) {
			if d.kind != Peer && len(specs[d.name]) < maxGuesses {
				specs[d.name] = append(specs[d.name], d.spec)
			}
		}
		remember(&c.specs, m, specs)
	}
	return specs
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
func (c *comparison) manifestOf(root int) *project.Manifest {
	m, known := c.manifests[root]
	if known {
		return m
	}
	p := &c.Packages[root]
	m = c.readManifest(c.beside(p.Dir, project.FileName))
	remember(&c.manifests, root, m)
	if m != nil && p.Name == "" {
		p.Name = m.Name
	}
	if m != nil && p.Version == "" {
		p.Version = m.Version
	}
	return m
}

func (c *comparison) readManifest(name string) *project.Manifest {
	if !fs.ValidPath(name) {
		return nil
	}
	m, err := c.openManifest(name)
	c.refuseIfPastLimit(name, err)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		gap, cause := Gap{Path: name, Stale: true, Workspace: c.folderOfFile(name)}, textfile.Cause(err).Error()
		var syntax *doctree.Error
		if errors.As(err, &syntax) {
			gap.Line, cause = syntax.Line, syntax.Message
		}
		gap.Message = fmt.Sprintf("this manifest cannot be read (%s), so it was not compared with %s; repair it", cause, path.Base(c.Path))
		c.addGap(gap)
	}
	return m
}

// openManifest reads a manifest, or the one that the package manager would read in its place.
func (c *comparison) openManifest(file string) (*project.Manifest, error) {
	m, err := project.Read(c.fsys, file)
	if c.Format != PNPM || !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	dir := path.Dir(file)
	if name := path.Join(dir, project.JSON5FileName); c.exists(name) {
		c.addMinorGap(Gap{Path: name, Stale: true, Workspace: c.folderOfFile(name), Name: project.JSON5FileName,
			Message: fmt.Sprintf("fscan does not read JSON5, so this was not compared with %s; save it as %s",
				path.Base(c.Path), project.FileName)})
	} else if document := (project.Place{File: project.YAMLFileName}).Read(c.fsys, dir); document.Kind() == doctree.Map {
		return project.Of(path.Join(dir, project.YAMLFileName), document), nil
	}
	return nil, err
}

// document returns the content of a manifest that may be nil.
func document(m *project.Manifest) doctree.Node {
	if m == nil {
		return doctree.Node{}
	}
	return m.Document
}

// workspaceGlobs reads the list of workspaces in a file. One past the limits makes Read fail.
func (c *comparison) workspaceGlobs(file string, list doctree.Node) project.Workspaces {
	globs, err := project.WorkspacesOf(list)
	if refusal, ok := errors.AsType[*doctree.Error](err); ok {
		c.refusal = &Error{Path: file, Line: refusal.Line, Message: refusal.Message}
	}
	c.extendedGlobs = c.extendedGlobs || strings.Contains(strings.Join(globs, ""), "(")
	return globs
}

// workspacesIn reads the list under a key of a manifest that may be nil.
func (c *comparison) workspacesIn(m *project.Manifest, key string) project.Workspaces {
	if m == nil {
		return nil
	}
	return c.workspaceGlobs(m.Path, m.Document.Get(key))
}
