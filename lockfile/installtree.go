package lockfile

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// installTree resolves names as Node.js does, for the formats that record where
// each package is installed: in the nearest folder, going up, that has the name.
type installTree struct {
	// top holds what is installed for the project; nested, for each other folder.
	top    map[string]int
	nested map[string]map[string]int
	chain  []map[string]int
}

func newInstallTree(size int) *installTree {
	return &installTree{top: make(map[string]int, size), nested: map[string]map[string]int{}}
}

func (t *installTree) place(folder, name string, index int) {
	if folder == "" {
		t.top[name] = index
		return
	}
	if t.nested[folder] == nil {
		t.nested[folder] = map[string]int{}
	}
	t.nested[folder][name] = index
}

// enter makes find look from the given folder.
func (t *installTree) enter(folder string) {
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

func (t *installTree) find(name string) int {
	for _, installed := range t.chain {
		if index, ok := installed[name]; ok {
			return index
		}
	}
	return none
}

// checkInstallPath bounds the work that enter and find do for one entry.
func (b *builder) checkInstallPath(entry doctree.Node) error {
	if key := entry.Key(); len(key) > doctree.MaxDepth && strings.Count(key, "/") > doctree.MaxDepth {
		return b.errorAt(entry.Line(), "an install path is nested deeper than the limit of %d levels; %s", doctree.MaxDepth, b.restore())
	}
	return nil
}
