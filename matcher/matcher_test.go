package matcher

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/lockfile"
)

// graphOf builds a graph from edges such as "app > a@1.0.0" and "app dev> b@1.0.0".
// A name with no version is a root.
func graphOf(edges ...string) *lockfile.Graph {
	g := &lockfile.Graph{}
	index := map[string]int{}
	node := func(label string) int {
		if _, seen := index[label]; !seen {
			index[label] = len(g.Packages)
			p := lockfile.Package{Source: lockfile.Registry, Scope: lockfile.Prod, Line: len(g.Packages) + 1}
			if p.Name, p.Version, _ = strings.Cut(label, "@"); p.Version == "" {
				p.Source, g.Roots = lockfile.Workspace, append(g.Roots, len(g.Packages))
			}
			g.Packages = append(g.Packages, p)
		}
		return index[label]
	}
	for _, edge := range edges {
		fields := strings.Fields(edge)
		from, d := node(fields[0]), lockfile.Dependency{To: node(fields[2])}
		if fields[1] == "dev>" {
			d.Kind = lockfile.Development
		}
		g.Packages[from].Dependencies = append(g.Packages[from].Dependencies, d)
	}
	return g
}

var everyLeaf = map[string][]advisories.Advisory{"leaf": {{ID: "X", Ranges: []advisories.Range{{}}}}}

func TestOnlyRegistryVersionsOfTheExactNameMatch(t *testing.T) {
	g := graphOf("app > leaf@1.0.0+build", "app > Leaf@1.0.0", "app > leaf@2.0.0", "app > leaf@latest", "app > leaf")
	g.Packages[3].Source = lockfile.Git
	results := Match(g, everyLeaf)
	if len(results) != 1 || results[0].Version != "1.0.0+build" {
		t.Errorf("got %+v", results)
	}
}

func TestCopiesAreOneResultWithTheWidestScope(t *testing.T) {
	for _, scopes := range [][3]lockfile.Scope{
		{lockfile.Dev, lockfile.Prod, lockfile.Prod}, {lockfile.Prod, lockfile.Dev, lockfile.Prod},
		{lockfile.Unknown, lockfile.Dev, lockfile.Unknown}, {lockfile.Dev, lockfile.Unknown, lockfile.Unknown},
		{lockfile.Prod, lockfile.Unknown, lockfile.Prod}, {lockfile.Dev, lockfile.Dev, lockfile.Dev},
	} {
		g := graphOf("app > leaf@1.0.0", "app > leaf@copy")
		g.Packages[1].Scope, g.Packages[2].Scope, g.Packages[2].Version = scopes[0], scopes[1], "1.0.0"
		if results := Match(g, everyLeaf); len(results) != 1 || results[0].Scope != scopes[2] || results[0].Line != 2 {
			t.Errorf("%v: got %+v", scopes, results)
		}
	}
}

func TestProductionPathsComeFirstAndLoopsAreLeftOut(t *testing.T) {
	g := graphOf("app dev> leaf@1.0.0", "app > a@1.0.0", "a@1.0.0 > b@1.0.0", "b@1.0.0 > leaf@1.0.0",
		"leaf@1.0.0 > c@1.0.0", "c@1.0.0 > leaf@1.0.0")
	got := fmt.Sprint(Match(g, everyLeaf)[0].Paths)
	if want := "[[app a@1.0.0 b@1.0.0 leaf@1.0.0] [app leaf@1.0.0]]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWorkspacesDoNotInheritDevelopmentDependencies(t *testing.T) {
	edges := []string{"api > shared", "web dev> api", "shared > leaf@1.0.0", "shared dev> leaf@2.0.0"}
	for i := range 100 {
		edges = append(edges, fmt.Sprintf("w%d > other@1.0.0", i))
	}
	results := Match(graphOf(append(edges, "last > leaf@2.0.0")...), everyLeaf)
	if got := fmt.Sprint(results[0].Workspaces, results[1].Workspaces); got != "[api shared web] [last shared]" {
		t.Errorf("got %s", got)
	}
}

func TestLadderOfTwoToTheSixtyPaths(t *testing.T) {
	edges := []string{"app > l0@1.0.0", "app > r0@1.0.0", "l60@1.0.0 > leaf@1.0.0", "r60@1.0.0 > leaf@1.0.0"}
	for i := range 60 {
		for _, sides := range []string{"ll", "lr", "rl", "rr"} {
			edges = append(edges, fmt.Sprintf("%c%d@1.0.0 > %c%d@1.0.0", sides[0], i, sides[1], i+1))
		}
	}
	if paths := Match(graphOf(edges...), everyLeaf)[0].Paths; len(paths) != 2 || len(paths[0]) != 63 {
		t.Errorf("got %v", paths)
	}
}

func TestLongChainIsShortenedInTheMiddle(t *testing.T) {
	edges := []string{"app > p0@1.0.0", "p100000@1.0.0 > leaf@1.0.0"}
	for i := range 100_000 {
		edges = append(edges, fmt.Sprintf("p%d@1.0.0 > p%d@1.0.0", i, i+1))
	}
	path := Match(graphOf(edges...), everyLeaf)[0].Paths[0]
	if len(path) != maxSteps+1 || !slices.Equal(path[:3], []string{"app", "p0@1.0.0", "…"}) || path[maxSteps-1] != "p100000@1.0.0" {
		t.Errorf("got %v", path)
	}
}

func TestUnreadableRangeIsUndecidedBelowItsPatch(t *testing.T) {
	known := map[string][]advisories.Advisory{"leaf": {{ID: "X",
		Unreadable: []advisories.Unreadable{{Text: "older ones", Patched: []string{"2.0.0"}}}}}}
	results := Match(graphOf("app > leaf@1.0.0", "app > leaf@2.0.0"), known)
	if len(results) != 1 || results[0].Version != "1.0.0" || len(results[0].Undecided) != 1 || results[0].Affected != nil {
		t.Errorf("got %+v", results)
	}
}

// Ten times the workspaces must take about ten times as long.
func BenchmarkWorkspaces(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		var edges []string
		for i := range count {
			edges = append(edges, fmt.Sprintf("w%d > own%[1]d@1.0.0", i), fmt.Sprintf("own%d@1.0.0 > leaf@1.0.%[1]d", i),
				fmt.Sprintf("w%d > shared@1.0.0", i))
		}
		g := graphOf(append(edges, "shared@1.0.0 > leaf@2.0.0")...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Match(g, everyLeaf)
			}
		})
	}
}

func TestViaNamesEveryDirectDependency(t *testing.T) {
	edges := []string{"app > lib", "lib > leaf@1.0.0", "app dev> z@1.0.0", "z@1.0.0 > p0@1.0.0", "app > unrelated@1.0.0"}
	for i := range 100 {
		edges = append(edges, fmt.Sprintf("app > p%d@1.0.0", i), fmt.Sprintf("p%d@1.0.0 > leaf@1.0.0", i))
	}
	via := Match(graphOf(edges...), everyLeaf)[0].Via
	if len(via) != 102 || via[0] != "leaf" || via[1] != "p0" || via[101] != "z" {
		t.Errorf("got %v", via)
	}
}

func TestWhatAnAddressNamesIsMatched(t *testing.T) {
	g := graphOf("app > leaf@1.0.0", "app > label@1.0.0", "app > archive@0.0.1", "app > leaf@4.0.0", "app > copy@1.0.0")
	for entry, version := range map[int]string{2: "2.0.0", 3: "3.0.0", 4: "5.0.0", 5: "1.0.0"} {
		g.Packages[entry].Download = lockfile.Download{Name: "leaf", Version: version}
	}
	g.Packages[3].Source, g.Packages[5].Source = lockfile.Tarball, lockfile.Tarball
	var got []string
	for _, r := range Match(g, everyLeaf) {
		got = append(got, fmt.Sprint(r.Version, r.Entries, r.ByAddress))
	}
	if want := "[1.0.0[1 5] false 2.0.0[2] true 3.0.0[3] true 4.0.0[4] false 5.0.0[4] true]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
	if names := Names(g); !slices.Equal(names, []string{"leaf", "label"}) {
		t.Errorf("got the names %v", names)
	}
	if i := slices.IndexFunc(Packages(g), func(p Package) bool { return !p.Checkable() && p.Source != lockfile.Workspace }); i >= 0 {
		t.Errorf("%+v counts as not checked", Packages(g)[i])
	}
}
