package upgrade

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/lockfile"
)

// The packages of sample, by index.
const (
	project = iota
	mid
	leaf
	api
)

type edge struct {
	from       int
	name, spec string
	kind       lockfile.Kind
}

// sample is a project that needs mid, with the given edges to leaf@1.0.0.
func sample(format lockfile.Format, edges ...edge) *lockfile.Graph {
	g := &lockfile.Graph{Format: format, Version: "3", Roots: []int{project}, Packages: []lockfile.Package{
		{Name: "app", Dir: ".", Source: lockfile.Workspace, Dependencies: []lockfile.Dependency{{Name: "mid", Spec: "2.0.0", To: mid}}},
		{Name: "mid", Version: "2.0.0", Source: lockfile.Registry},
		{Name: "leaf", Version: "1.0.0", Source: lockfile.Registry},
	}}
	for _, e := range edges {
		if e.from == api && len(g.Packages) == api {
			g.Packages = append(g.Packages, lockfile.Package{Name: "@acme/api", Dir: "packages/api", Source: lockfile.Workspace})
			g.Roots = append(g.Roots, api)
		}
		from := &g.Packages[e.from]
		from.Dependencies = append(from.Dependencies, lockfile.Dependency{Name: e.name, Spec: e.spec, Kind: e.kind, To: leaf})
	}
	return g
}

func planLeaf(g *lockfile.Graph, all ...advisories.Advisory) Step {
	return Plan(fstest.MapFS{}, g, []Need{{Name: g.Packages[leaf].Name, Version: "1.0.0", Known: all}})[0]
}

func TestPlanCommands(t *testing.T) {
	const dev, optional, peer = lockfile.Development, lockfile.Optional, lockfile.Peer
	for _, c := range []struct {
		format        lockfile.Format
		edges         []edge
		command, note string
	}{
		{lockfile.NPM, []edge{{project, "leaf", "1.0.0", 0}}, "npm install --save-exact leaf@1.1.0", ""},
		{lockfile.NPM, []edge{{project, "leaf", "^1.0.0", dev}}, "npm install --save-dev 'leaf@^1.1.0'", ""},
		{lockfile.NPM, []edge{{api, "leaf", "~1.0.0", optional}}, "npm install --workspace=packages/api --save-optional 'leaf@~1.1.0'", ""},
		{lockfile.NPM, []edge{{project, "old", "npm:leaf@1.0.0", 0}}, "npm install --save-exact old@npm:leaf@1.1.0", ""},
		{lockfile.NPM, []edge{{project, "leaf", "*", 0}}, "npm update leaf", "later major versions"},
		{lockfile.NPM, []edge{{project, "leaf", "^1 || ^2", peer}, {project, "leaf", "1.0.0", dev}}, "npm install --save-dev --save-exact leaf@1.1.0", ""},
		{lockfile.NPM, []edge{{mid, "leaf", "^1.0.0", 0}}, "npm update leaf", ""},
		{lockfile.NPM, []edge{{mid, "leaf", "1.0.0", 0}}, "fscan fix --package leaf", "mid@2.0.0 pins it to 1.0.0"},
		{lockfile.NPM, []edge{{mid, "leaf", "^0.9.0", 0}}, "fscan fix --package leaf", "An override holds it"},
		{lockfile.NPM, []edge{{project, "leaf", "1.0.0", 0}, {mid, "leaf", "^1.0.0", 0}}, "npm install --save-exact leaf@1.1.0 && npm update leaf", ""},
		{lockfile.NPM, []edge{{project, "leaf", "1.0.0", 0}, {mid, "leaf", "1.0.0", 0}}, "npm install --save-exact leaf@1.1.0", "mid must be upgraded"},
		{lockfile.NPM, nil, "npm install", "Nothing in the lockfile"},
		{lockfile.PNPM, []edge{{project, "leaf", "1.0.0", 0}, {api, "leaf", "^1.0.0", dev}},
			"pnpm add --workspace-root --save-exact leaf@1.1.0 && pnpm --filter ./packages/api add --save-dev 'leaf@^1.1.0'", ""},
		{lockfile.PNPM, []edge{{mid, "leaf", "", 0}}, "pnpm update leaf", "If mid@2.0.0 pins it"},
		{lockfile.PNPM, []edge{{mid, "nick", "", 0}}, "pnpm update leaf", "If mid@2.0.0 pins it"},
		{lockfile.NPM, []edge{{mid, "nick", "npm:leaf@^1.0.0", 0}}, "npm update nick", ""},
		{lockfile.PNPM, []edge{{api, "leaf", "catalog:", 0}}, "fscan fix --package leaf", "catalog"},
		{lockfile.Yarn, []edge{{api, "leaf", "1.0.0", dev}}, "yarn workspace @acme/api add --dev --exact leaf@1.1.0", ""},
		{lockfile.Yarn, []edge{{mid, "leaf", "^1.0.0", 0}}, "fscan fix --package leaf", "only the lockfile"},
		{lockfile.Berry, []edge{{project, "leaf", "npm:^1.0.0", 0}}, "yarn add 'leaf@^1.1.0'", ""},
		{lockfile.Berry, []edge{{mid, "leaf", "npm:^1.0.0", 0}}, "yarn up --recursive leaf", ""},
		{lockfile.Bun, []edge{{api, "leaf", "1.0.0", 0}}, "bun add --cwd ./packages/api --exact leaf@1.1.0", ""},
		{lockfile.Bun, []edge{{mid, "leaf", "^1.0.0", 0}}, "bun update leaf", ""},
		{lockfile.Deno, []edge{{project, "leaf", "npm:leaf@1.0.0", dev}}, "deno add --dev npm:leaf@1.1.0", ""},
		{lockfile.Deno, []edge{{api, "old", "npm:leaf@~1.0.0", 0}}, "(cd ./packages/api && deno add 'old@npm:leaf@~1.1.0')", ""},
		{lockfile.Deno, []edge{{mid, "leaf", "", 0}}, "", "deno.lock"},
	} {
		step := planLeaf(sample(c.format, c.edges...), fixed("A", "", "1.1.0"))
		if step.Command != c.command || !strings.Contains(step.Note, c.note) || c.note == "" && step.Note != "" {
			t.Errorf("%s %v:\n got %q, %q\nwant %q, %q", c.format, c.edges, step.Command, step.Note, c.command, c.note)
		}
	}
}

func TestPlanQuotesOddNames(t *testing.T) {
	for name, want := range map[string]string{
		"-rf":       "npm install --save-exact -- -rf@1.1.0",
		"a;$(id)'b": `npm install --save-exact 'a;$(id)'\''b@1.1.0'`,
	} {
		g := sample(lockfile.NPM, edge{project, name, "1.0.0", 0})
		g.Packages[leaf].Name = name
		if got := planLeaf(g, fixed("A", "", "1.1.0")).Command; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPlanPointsAtTheBundler(t *testing.T) {
	g := sample(lockfile.NPM, edge{mid, "leaf", "^1.0.0", 0})
	g.Packages[leaf].Bundled = true
	if step := planLeaf(g, fixed("A", "", "1.1.0")); step.Command != "" || !strings.Contains(step.Note, "bundled inside mid@2.0.0") {
		t.Errorf("got %+v", step)
	}
}

func TestPlanNamesAVulnerableParent(t *testing.T) {
	steps := Plan(fstest.MapFS{}, sample(lockfile.NPM, edge{mid, "leaf", "1.0.0", 0}), []Need{
		{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "2.0.0"))},
		{Name: "mid", Version: "2.0.0", Known: known(fixed("B", "", "2.1.0"))},
	})
	if !strings.Contains(steps[0].Note, "first upgrade mid to 2.1.0") || !steps[0].Major || steps[1].Major {
		t.Errorf("got %+v", steps)
	}
}

func TestPlanOnMalware(t *testing.T) {
	hijack := fixed("MAL", "1.0.0", "1.0.1")
	hijack.Malware = true
	for from, command := range map[int]string{project: "npm install --save-exact leaf@1.0.1", mid: ""} {
		step := planLeaf(sample(lockfile.NPM, edge{from, "leaf", "1.0.0", 0}), hijack)
		if step.Command != command || !strings.Contains(step.Note, "leave 1.0.0 for 1.0.1, and rotate") {
			t.Errorf("got %q, %q; want %q", step.Command, step.Note, command)
		}
	}
}

func TestPlanSeesAnOverrideWithinTheRange(t *testing.T) {
	for _, c := range []struct {
		from           int
		override, want string
	}{
		{mid, "1.0.0", "fscan fix --package leaf"},
		{mid, "^1.0.0", "npm update leaf"},
		{mid, "2.0.0", "npm update leaf"},
		{project, "^1.0.0", "fscan fix --package leaf"},
		{project, "$leaf", "npm install 'leaf@^1.1.0'"},
	} {
		need := Need{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "1.1.0"))}
		files := fstest.MapFS{"package.json": {Data: fmt.Appendf(nil, `{"overrides": {"leaf": %q}}`, c.override)}}
		if got := Plan(files, sample(lockfile.NPM, edge{c.from, "leaf", "^1.0.0", 0}), []Need{need})[0].Command; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPlanAvoidsACommandThatEndsInALaterAdvisory(t *testing.T) {
	const fix = "fscan fix --package leaf"
	for _, c := range []struct {
		from       int
		spec       string
		later      advisories.Advisory
		want, note string
	}{
		{mid, "^1.0.0", fixed("B", "1.2.0", ""), fix, "B affects later ones"},
		{mid, "", fixed("B", "1.2.0-rc.1", "2.0.0"), fix, "B affects later ones"},
		{project, "^1.0.0", fixed("B", "1.2.0", "2.0.0"), fix, "B affects later ones"},
		{project, "~1.0.0", fixed("B", "1.2.0", ""), "npm install 'leaf@~1.0.1'", ""},
		{mid, "^1.0.0", fixed("B", "1.2.0", "1.2.1"), "npm update leaf", ""},
		{mid, "^1.0.0", fixed("B", "2.0.0", ""), "npm update leaf", ""},
	} {
		step := planLeaf(sample(lockfile.NPM, edge{c.from, "leaf", c.spec, 0}), fixed("A", "", "1.0.1"), c.later)
		if step.Command != c.want || !strings.Contains(step.Note, c.note) {
			t.Errorf("%s with %v: got %q, %q", c.spec, c.later.Ranges, step.Command, step.Note)
		}
	}
}

func TestPlanDistrustsPNPMBesideADeclaredVersion(t *testing.T) {
	g := sample(lockfile.PNPM, edge{mid, "leaf", "", 0})
	g.Packages[project].Dependencies = append(g.Packages[project].Dependencies, lockfile.Dependency{Name: "leaf", Spec: "^2.0.0", To: len(g.Packages)})
	g.Packages = append(g.Packages, lockfile.Package{Name: "leaf", Version: "2.0.0", Source: lockfile.Registry})
	if got := planLeaf(g, fixed("A", "", "1.1.0")).Command; got != "fscan fix --package leaf" {
		t.Errorf("got %s", got)
	}
}

func TestRaiseKeepsTheStyle(t *testing.T) {
	for spec, want := range map[string]string{
		"1.0.0": "1.2.3", "=1.0.0": "=1.2.3", "v1.0.0": "1.2.3", "^1.0.0": "^1.2.3", "~1.0": "~1.2.3", "^1": "^1.2.3",
		">=1.0.0": ">=1.2.3", "1.x": "^1.2.3", "1.0.x": "~1.2.3", "1.0": "~1.2.3", ">=1.0.0 <1.1.0": "^1.2.3", "latest": "^1.2.3",
		"npm:@a/b@~1.0.0": "npm:@a/b@~1.2.3", "npm:b@1.0.0": "npm:b@1.2.3", "npm:^1.0.0": "npm:^1.2.3",
	} {
		if got := ParseRequest(spec).Raise("1.2.3").String(); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	const size = 4000
	g := &lockfile.Graph{Format: lockfile.NPM, Roots: []int{0}}
	var needs []Need
	for i := range size {
		pkg := lockfile.Package{Name: fmt.Sprint("package-", i), Version: "1.0.0", Source: lockfile.Registry}
		for _, to := range []int{(i + 1) % size, i * 7 % size, i * 13 % size} {
			pkg.Dependencies = append(pkg.Dependencies, lockfile.Dependency{Name: fmt.Sprint("package-", to), Spec: "^1.0.0", To: to})
		}
		g.Packages = append(g.Packages, pkg)
		if i%26 == 1 {
			needs = append(needs, Need{Name: pkg.Name, Version: pkg.Version, Known: known(fixed("A", "", "1.0.1"), fixed("B", "", "1.2.0"), fixed("C", "2.0.0", "2.0.1"))})
		}
	}
	for b.Loop() {
		Plan(fstest.MapFS{}, g, needs)
	}
}
