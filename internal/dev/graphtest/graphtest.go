// Package graphtest has what the tests of lockfile and inventory share.
package graphtest

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/fscan-dev/fscan/lockfile"
)

// Sample makes a folder from alternating names and contents.
func Sample(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

// Summary lists the packages but for roots, as name@version:scope or name:source,
// and then each gap as "stale" or "damaged".
func Summary(g *lockfile.Graph) string {
	var words []string
	for _, p := range g.Packages {
		switch p.Source {
		case lockfile.Registry:
			words = append(words, fmt.Sprintf("%s@%s:%s", p.Name, p.Version, p.Scope))
		case lockfile.Workspace:
		default:
			words = append(words, fmt.Sprintf("%s:%s", p.Name, p.Source))
		}
	}
	for _, gap := range g.Gaps {
		words = append(words, map[bool]string{true: "stale", false: "damaged"}[gap.Stale])
	}
	return strings.Join(words, " ")
}

// ToUTF16 encodes text, with a byte order mark.
func ToUTF16(text []byte, order binary.AppendByteOrder) []byte {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + string(text))) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

// CheckInvariants requires what holds for every graph.
func CheckInvariants(t testing.TB, g *lockfile.Graph) {
	t.Helper()
	if len(g.Roots) == 0 || g.Packages[g.Roots[0]].Dir != "." {
		t.Fatalf("roots %v do not start with the project", g.Roots)
	}
	workspaces := 0
	for _, p := range g.Packages {
		if p.Source == lockfile.Workspace {
			workspaces++
		}
		if p.Source == "" || p.Scope == "" {
			t.Errorf("incomplete package %+v", p)
		}
		for _, d := range p.Dependencies {
			if to := g.Packages[d.To]; p.Scope == lockfile.Prod && d.Kind == lockfile.Regular && to.Scope != lockfile.Prod {
				t.Errorf("%s is in production and its dependency %s is not", p.Name, to.Name)
			}
		}
	}
	if workspaces != len(g.Roots) {
		t.Errorf("%d workspaces and %d roots", workspaces, len(g.Roots))
	}
}

// PackageJSON takes "name version", then dependencies as "name=spec".
func PackageJSON(text string) string {
	words := strings.Fields(text)
	var needs []string
	for _, word := range words[2:] {
		name, spec, _ := strings.Cut(word, "=")
		needs = append(needs, fmt.Sprintf("%q: %q", name, spec))
	}
	return fmt.Sprintf(`{"name": %q, "version": %q, "dependencies": {%s}}`, words[0], words[1], strings.Join(needs, ", "))
}
