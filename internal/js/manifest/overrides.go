package manifest

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Read returns the section of the project in dir. It is absent if the file is
// absent or malformed: the package manager will say what is wrong.
func (p Place) Read(fsys fs.FS, dir string) doctree.Node {
	var node doctree.Node
	text, err := textfile.Read(fsys, path.Join(dir, p.File))
	switch {
	case err != nil:
	case strings.HasPrefix(path.Ext(p.File), ".json"):
		node, _ = doctree.ParseJSON(text)
	default:
		if documents, _ := doctree.ParseYAML(text); len(documents) > 0 {
			node = documents[0]
		}
	}
	for _, key := range p.Keys {
		node = node.Get(key)
	}
	return node
}

// Override is one rule by which a project replaces the requests for a package.
type Override struct {
	// Place leads to the rule's own value.
	Place
	Line int
	// Name is the package that is replaced, and Spec what is asked for instead.
	Name, Spec string
}

// ReadOverrides lists the overrides that the manager reads for the project in dir.
func (m Manager) ReadOverrides(fsys fs.FS, dir string) []Override {
	var overrides []Override
	var collect func(file string, keys []string, section doctree.Node)
	collect = func(file string, keys []string, section doctree.Node) {
		for rule := range section.All() {
			keys := append(keys, rule.Key())
			if rule.Kind() == doctree.Scalar {
				overrides = append(overrides, Override{Place{file, slices.Clone(keys)}, rule.Line(), OverriddenName(keys), rule.Text()})
			}
			collect(file, keys, rule)
		}
	}
	for _, place := range m.Overrides {
		collect(place.File, slices.Clone(place.Keys), place.Read(fsys, dir))
	}
	return overrides
}

// OverriddenName returns the package that the override under keys replaces, whichever
// manager's selector it uses: "a", "a@<2", "b>a", "**/b/@scope/a" or {"a": {".": …}}.
func OverriddenName(keys []string) string {
	selector := keys[len(keys)-1]
	if selector == "." {
		selector = keys[len(keys)-2]
	}
	// In "b@1>a" the > names a child; in "a@>1" and "a@1 || >2" it starts a range.
	for i := len(selector) - 1; i > 0; i-- {
		if selector[i] == '>' && !strings.ContainsRune("@ |", rune(selector[i-1])) {
			selector = selector[i+1:]
			break
		}
	}
	parts := strings.Split(selector, "/")
	name, _, _ := strings.Cut(parts[len(parts)-1], "@")
	if len(parts) > 1 && strings.HasPrefix(parts[len(parts)-2], "@") {
		return parts[len(parts)-2] + "/" + name
	}
	return name
}
