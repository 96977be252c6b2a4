// Package installtree resolves names in node_modules folders as Node.js does.
package installtree

import "strings"

// Tree knows where each package is installed, by an index that is the caller's.
type Tree struct {
	// top holds what is installed for the project; nested, for each other folder.
	top    map[string]int
	nested map[string]map[string]int
	chain  []map[string]int
}

// New returns an empty tree with room for size packages.
func New(size int) *Tree {
	return &Tree{top: make(map[string]int, size), nested: map[string]map[string]int{}}
}

// Place installs a package under a name for a folder, which is "" for the project.
func (t *Tree) Place(folder, name string, index int) {
	if folder == "" {
		t.top[name] = index
		return
	}
	if t.nested[folder] == nil {
		t.nested[folder] = map[string]int{}
	}
	t.nested[folder][name] = index
}

// Enter makes Find look from the given folder.
func (t *Tree) Enter(folder string) {
	t.chain = t.chain[:0]
	outside := strings.HasPrefix(folder, "../")
	for folder != "" {
		if installed := t.nested[folder]; installed != nil {
			t.chain = append(t.chain, installed)
		}
		folder = folder[:max(strings.LastIndexByte(folder, '/'), 0)]
	}
	if !outside {
		t.chain = append(t.chain, t.top)
	}
}

// Find returns the package in the nearest folder, going up, that has the name, or -1.
func (t *Tree) Find(name string) int {
	for _, installed := range t.chain {
		if index, ok := installed[name]; ok {
			return index
		}
	}
	return -1
}

// SplitPath splits "a/node_modules/b" into the folder a and the name b.
// The name is empty for a folder of the project's own.
func SplitPath(key string) (parent, name string) {
	const modules = "node_modules/"
	i := strings.LastIndex(key, modules)
	if i < 0 || (i > 0 && key[i-1] != '/') {
		return "", ""
	}
	return key[:max(i-1, 0)], key[i+len(modules):]
}
