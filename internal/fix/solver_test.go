package fix

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// listedRegistry answers from lines of "name version", then "deprecated" or
// "dependency=range". Like yarn, it describes one version a question.
type listedRegistry struct {
	manager.Manager
	lines     []string
	questions int
}

func (r *listedRegistry) View(_ context.Context, name, version string) ([]manager.Release, error) {
	r.questions++
	var found manager.Release
	var versions []string
	for _, line := range r.lines {
		words := strings.Fields(line)
		if words[0] != name {
			continue
		}
		if versions = append(versions, words[1]); version != "" && version != words[1] {
			continue
		}
		found = manager.Release{Version: words[1]}
		found.Regular.Value = map[string]string{}
		for _, word := range words[2:] {
			if dependency, spec, ok := strings.Cut(word, "="); ok {
				found.Regular.Value[dependency] = spec
			} else {
				found.Deprecated.Value = "Broken"
			}
		}
	}
	found.Versions.Value = versions
	return []manager.Release{found}, nil
}

// chain is a project that needs the first of names, which needs the next, and so
// on. All are at 1.0.0, and each is given as "name=range".
func chain(names ...string) (*lockfile.Graph, edit.Files) {
	g := &lockfile.Graph{Format: lockfile.NPM, Roots: []int{0}, Packages: []lockfile.Package{{Name: "app", Dir: ".", Source: lockfile.Workspace}}}
	for i, entry := range names {
		name, spec, _ := strings.Cut(entry, "=")
		g.Packages[i].Dependencies = []lockfile.Dependency{{Name: name, Spec: spec, To: i + 1}}
		g.Packages = append(g.Packages, lockfile.Package{Name: name, Version: "1.0.0", Source: lockfile.Registry})
	}
	first := g.Packages[0].Dependencies[0]
	return g, edit.Files{project.FileName: fmt.Appendf(nil, `{"dependencies": {%q: %q}}`, first.Name, first.Spec)}
}

type solverCase struct {
	name, chain, published string
	// flaws are "name from fixed", with - for none.
	flaws            string
	major, overrides bool
	want             string
}

func (c solverCase) solve() (outcome string, questions int) {
	g, f := chain(strings.Fields(c.chain)...)
	known := map[string][]advisories.Advisory{}
	n := need{PackageID: manager.PackageID{Name: "leaf", Version: "1.0.0"}, floor: "1.0.0"}
	for i, line := range strings.Split(c.flaws, ",") {
		words := strings.Fields(line)
		from, to := strings.TrimPrefix(words[1], "-"), strings.TrimPrefix(words[2], "-")
		a := advisories.Advisory{ID: fmt.Sprint("FX-", i), Ranges: []advisories.Range{{From: from, To: to, Fixed: to}}}
		if known[words[0]] = append(known[words[0]], a); words[0] == "leaf" && a.Affects("1.0.0") {
			n.advisories = append(n.advisories, a.ID)
		}
	}
	listed := &listedRegistry{lines: strings.Split(c.published, ",")}
	s := &solver{
		state: newState(f, g), registry: manager.NewRegistry(listed), allowMajor: c.major, allowOverrides: c.overrides,
		known: func(name string) ([]advisories.Advisory, error) { return known[name], nil },
	}
	s.contents = newContents(f.FS(), listed)
	s.holders = upgrade.NewHolders(s.manager, s.settings, g, s.dependents)
	p, err := s.solve(context.Background(), n)
	if err != nil {
		return refusal.Of(err).Code + ": " + refusal.Of(err).Next, listed.questions
	}
	var moves []string
	for _, m := range p.moves {
		text := m.From.Name + "@" + m.To
		if m.Forced {
			text += " forced"
		} else if m.NewSpec != m.Spec {
			text += " as " + m.NewSpec
		}
		moves = append(moves, text)
	}
	return strings.Join(moves, ", "), listed.questions
}

func TestSolverTakesTheLeastInvasiveStep(t *testing.T) {
	const fixed, major = "leaf - 1.0.1", "leaf - 2.0.0"
	for _, c := range []solverCase{
		{name: "in range", chain: "leaf=^1.0.0", published: "leaf 1.0.1,leaf 1.1.0", flaws: fixed, want: "leaf@1.0.1"},
		{name: "raised", chain: "leaf=~1.0.0", published: "leaf 1.1.0", flaws: fixed, want: "leaf@1.1.0 as ~1.1.0"},
		{name: "past the deprecated", chain: "leaf=*", published: "leaf 1.0.1 deprecated,leaf 1.0.2", flaws: fixed, want: "leaf@1.0.2"},
		{name: "past a new flaw", chain: "leaf=*", published: "leaf 1.0.2,leaf 1.0.3", flaws: fixed + ",leaf 1.0.2 1.0.3", want: "leaf@1.0.3"},
		{name: "no prerelease", chain: "leaf=*", published: "leaf 1.0.2-rc.1", flaws: fixed, want: "unpublished"},
		{name: "a prerelease that is the fix", chain: "leaf=1.0.0", published: "leaf 1.0.1-rc.1", flaws: "leaf - 1.0.1-rc.1", want: "leaf@1.0.1-rc.1 as 1.0.1-rc.1"},
		{name: "only deprecated", chain: "leaf=*", published: "leaf 1.0.1 deprecated", flaws: fixed, want: "deprecated"},
		{name: "no fix", chain: "leaf=*", published: "leaf 1.0.1", flaws: "leaf - -", want: "no-fix"},
		{name: "all but the unfixed", chain: "leaf=*", published: "leaf 1.0.1,leaf 1.0.2", flaws: fixed + ",leaf - -", want: "leaf@1.0.1"},
		{name: "a fix with a new unfixed flaw", chain: "leaf=*", published: "leaf 1.0.1", flaws: fixed + ",leaf 1.0.1 -", want: "no-fix"},
		{name: "deprecated throughout", chain: "leaf=*", published: "leaf 1.0.0 deprecated,leaf 1.0.1 deprecated", flaws: fixed, want: "leaf@1.0.1"},
		{name: "no fix, and a parent in range does without", chain: "mid=^1.0.0 leaf=^1.0.0", published: "mid 1.1.0", flaws: "leaf - -", want: "mid@1.1.0"},
		{name: "no fix, and no range is raised for that", chain: "mid=1.0.0 leaf=^1.0.0", published: "mid 1.1.0", flaws: "leaf - -", want: "no-fix"},
		{name: "a major that the parent's range allows", chain: "mid=1.0.0 leaf=>=1", published: "leaf 2.0.0", flaws: major, want: "leaf@2.0.0"},
		{name: "the fix is unpublished, and a parent does without", chain: "mid=^1.0.0 leaf=^1.0.0", published: "mid 1.1.0", flaws: fixed,
			want: "mid@1.1.0"},
		{name: "a parent that pins a fixed prerelease", chain: "mid=^1.0.0 leaf=1.0.0", flaws: fixed, want: "mid@1.1.0",
			published: "leaf 1.0.1,mid 1.1.0 leaf=1.0.2-cjs.1"},
		{name: "major", chain: "leaf=*", published: "leaf 2.0.0", flaws: major, want: "needs-major: Pass --major."},
		{name: "major allowed", chain: "leaf=^1.0.0", published: "leaf 2.0.0", flaws: major, major: true, want: "leaf@2.0.0 as ^2.0.0"},
		{name: "what the line offers", chain: "leaf=^1.0.0", published: "leaf 1.0.1,leaf 1.5.0,leaf 2.0.0", flaws: fixed + "," + major, want: "leaf@1.0.1"},
		{name: "the lowest parent", chain: "mid=1.0.0 leaf=1.0.0", flaws: fixed, want: "mid@1.2.0 as 1.2.0",
			published: "leaf 1.0.1,mid 1.1.0 leaf=1.0.0,mid 1.2.0 leaf=1.0.1,mid 1.3.0 leaf=1.0.1"},
		{name: "no vulnerable parent", chain: "mid=^1.0.0 leaf=1.0.0", flaws: fixed + ",mid 1.1.0 1.2.0", want: "mid@1.2.0",
			published: "leaf 1.0.1,mid 1.1.0 leaf=1.0.1,mid 1.2.0 leaf=1.0.1"},
		{name: "the parent's own major", chain: "mid=^1.0.0 leaf=^1.0.0", published: "leaf 2.0.0,mid 1.1.0 leaf=^2.0.0", flaws: major, want: "mid@1.1.0"},
		{name: "two levels", chain: "top=1.0.0 mid=1.0.0 leaf=1.0.0", flaws: fixed, want: "top@1.0.2 as 1.0.2",
			published: "leaf 1.0.1,mid 1.0.1 leaf=1.0.0,mid 1.0.2 leaf=1.0.1,top 1.0.1 mid=1.0.1,top 1.0.2 mid=1.0.2"},
		{name: "a dropped parent", chain: "top=^1.0.0 mid=1.0.0 leaf=1.0.0", published: "leaf 1.0.1,mid 1.0.0,top 1.1.0", flaws: fixed, want: "top@1.1.0"},
		{name: "a major parent", chain: "mid=^1.0.0 leaf=1.0.0", published: "leaf 1.0.1,mid 2.0.0 leaf=1.0.1", flaws: fixed, want: "needs-major: Pass --major, or --overrides"},
		{name: "no parent", chain: "mid=^1.0.0 leaf=1.0.0", published: "leaf 1.0.1,mid 1.0.0", flaws: fixed, want: "needs-override: Pass --overrides to"},
		{name: "override", chain: "mid=^1.0.0 leaf=1.0.0", published: "leaf 1.0.1,mid 1.0.0", flaws: fixed, overrides: true, want: "leaf@1.0.1 forced"},
		{name: "no needless override", chain: "mid=^1.0.0 leaf=1.0.0", published: "leaf 1.0.1,mid 1.0.1 leaf=1.0.1", flaws: fixed, overrides: true, want: "mid@1.0.1"},
		{name: "no major override", chain: "mid=^1.0.0 leaf=1.0.0", published: "leaf 2.0.0,mid 1.0.0", flaws: major, overrides: true, want: "needs-major"},
	} {
		if got, _ := c.solve(); got != c.want && (strings.Contains(c.want, "@") || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSolverHalvesALongSearch(t *testing.T) {
	// The fix reached the old line, and skipped the next.
	c := solverCase{chain: "mid=^1.0.0 leaf=1.0.0", published: "leaf 1.0.1,mid 2.0.0 leaf=1.0.0,mid 2.1.0 leaf=1.0.0", flaws: "leaf - 1.0.1"}
	for minor := 1; minor < 1000; minor++ {
		c.published += fmt.Sprintf(",mid 1.%d.0 leaf=1.0.%d", minor, minor/613)
	}
	if got, questions := c.solve(); got != "mid@1.613.0" || questions > 20 {
		t.Errorf("got %s after %d questions", got, questions)
	}
}
