package why

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// maxIndent is the depth at which a branch is continued at the margin, so that
// the output of a very long chain grows linearly.
const maxIndent = 30

// Write draws, for each graph, the tree from every root that leads to the package.
func (q Query) Write(w io.Writer, graphs []*lockfile.Graph) error {
	var out strings.Builder
	repeats := false
	for _, g := range graphs {
		t := tree{out: &out, graph: g, targets: q.targets(g), drawn: make([]bool, len(g.Packages))}
		if slices.Contains(t.targets, true) {
			t.write()
			repeats = repeats || t.repeats
		}
	}
	if repeats {
		out.WriteString("\n(*) is drawn in full elsewhere.\n")
	}
	_, err := io.WriteString(w, strings.TrimPrefix(out.String(), "\n"))
	return err
}

type tree struct {
	out   *strings.Builder
	graph *lockfile.Graph
	// onTheWay marks the targets and all that they can be reached from.
	targets, onTheWay, drawn []bool
	postponed                []int
	repeats                  bool
}

func (t *tree) write() {
	t.markOnTheWay()
	fmt.Fprintf(t.out, "\n%s\n", plaintext.Line(t.graph.Path))
	// Each workspace has a tree of its own, so it is not drawn inside another's.
	for _, root := range t.graph.Roots {
		t.drawn[root] = true
	}
	for _, root := range t.graph.Roots {
		if t.targets[root] || len(t.branches(root, true)) > 0 {
			t.writeTop(root, "", true)
		}
	}
	for i, target := range t.targets {
		if target && !t.drawn[i] {
			t.writeTop(i, ", which no workspace needs", false)
		}
	}
}

func (t *tree) writeTop(top int, note string, isRoot bool) {
	t.drawn[top] = true
	fmt.Fprintf(t.out, "\n%s%s\n", t.label(top), note)
	t.writeBranches(t.branches(top, isRoot), "", 0)
	for len(t.postponed) > 0 {
		next := t.postponed[0]
		t.postponed = t.postponed[1:]
		fmt.Fprintf(t.out, "\n%s, continued\n", t.label(next))
		t.writeBranches(t.branches(next, false), "", 0)
	}
}

func (t *tree) markOnTheWay() {
	var targets []int
	for i, isTarget := range t.targets {
		if isTarget {
			targets = append(targets, i)
		}
	}
	t.onTheWay = make([]bool, len(t.targets))
	for _, i := range lockfile.Above(t.graph.Dependents(), targets, t.graph.PassesOn) {
		t.onTheWay[i] = true
	}
}

func (t *tree) branches(i int, isRoot bool) []lockfile.Dependency {
	var branches []lockfile.Dependency
	for _, d := range t.graph.Packages[i].Dependencies {
		if t.onTheWay[d.To] && (isRoot || t.graph.PassesOn(i, d)) {
			branches = append(branches, d)
		}
	}
	slices.SortStableFunc(branches, func(a, b lockfile.Dependency) int { return strings.Compare(a.Name, b.Name) })
	return branches
}

func (t *tree) writeBranches(branches []lockfile.Dependency, indent string, depth int) {
	for i, d := range branches {
		fork, stem := "├── ", "│   "
		if i == len(branches)-1 {
			fork, stem = "└── ", "    "
		}
		t.out.WriteString(indent + fork + t.label(d.To) + t.notes(d))
		drawnElsewhere := t.drawn[d.To] || depth == maxIndent
		isLeaf := t.targets[d.To] && len(t.branches(d.To, false)) == 0
		if drawnElsewhere && !isLeaf {
			t.out.WriteString(" (*)\n")
			if t.repeats = true; !t.drawn[d.To] {
				t.drawn[d.To], t.postponed = true, append(t.postponed, d.To)
			}
			continue
		}
		t.out.WriteString("\n")
		t.drawn[d.To] = true
		t.writeBranches(t.branches(d.To, false), indent+stem, depth+1)
	}
}

func (t *tree) label(i int) string {
	p := &t.graph.Packages[i]
	if p.Version == "" || p.Source == lockfile.Workspace {
		return plaintext.Line(p.Name)
	}
	return plaintext.Line(p.Name + "@" + p.Version)
}

// notes says what is unusual about an edge and, for a target, what was asked for.
func (t *tree) notes(d lockfile.Dependency) string {
	p := &t.graph.Packages[d.To]
	var notes []string
	if d.Name != p.Name && d.Name != "" {
		notes = append(notes, "as "+d.Name)
	}
	switch d.Kind {
	case lockfile.Development:
		notes = append(notes, "dev")
	case lockfile.Optional:
		notes = append(notes, "optional")
	case lockfile.Peer:
		notes = append(notes, "peer")
	}
	if p.Source != lockfile.Registry {
		notes = append(notes, string(p.Source))
	}
	if p.Bundled {
		notes = append(notes, "bundled")
	}
	if t.targets[d.To] && d.Spec != "" {
		notes = append(notes, "wants "+d.Spec)
	}
	if notes == nil {
		return ""
	}
	return plaintext.Line(" (" + strings.Join(notes, ", ") + ")")
}
