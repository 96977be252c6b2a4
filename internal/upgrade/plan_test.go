package upgrade

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/render/advice"
	"github.com/fscan-dev/fscan/lockfile"
)

// The packages of sample, by index.
const (
	trial = iota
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
	g := &lockfile.Graph{Format: format, Version: "3", Roots: []int{trial}, Packages: []lockfile.Package{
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

const fixLeaf = "fscan fix --package leaf"

func noteOf(step Step) string { return advice.Words(step.Notes...) }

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
		{lockfile.NPM, []edge{{trial, "leaf", "1.0.0", 0}}, "npm install --save-exact leaf@1.1.0", ""},
		{lockfile.NPM, []edge{{trial, "leaf", "^1.0.0", dev}}, "npm install --save-dev 'leaf@^1.1.0'", ""},
		{lockfile.NPM, []edge{{api, "leaf", "~1.0.0", optional}}, "npm install --workspace=packages/api --save-optional 'leaf@~1.1.0'", ""},
		{lockfile.NPM, []edge{{trial, "old", "npm:leaf@1.0.0", 0}}, "npm install --save-exact old@npm:leaf@1.1.0", ""},
		{lockfile.NPM, []edge{{trial, "leaf", "*", 0}}, fixLeaf, "later major versions"},
		{lockfile.NPM, []edge{{trial, "leaf", "^1 || ^2", peer}, {trial, "leaf", "1.0.0", dev}}, "npm install --save-dev --save-exact leaf@1.1.0", ""},
		{lockfile.NPM, []edge{{mid, "leaf", "^1.0.0", 0}}, "npm update leaf", ""},
		{lockfile.NPM, []edge{{mid, "leaf", "1.0.0", 0}}, fixLeaf, "mid@2.0.0 pins it to 1.0.0"},
		{lockfile.NPM, []edge{{mid, "leaf", "^0.9.0", 0}}, fixLeaf, "An override holds it"},
		{lockfile.NPM, []edge{{trial, "leaf", "1.0.0", 0}, {mid, "leaf", "^1.0.0", 0}}, "npm install --save-exact leaf@1.1.0 && npm update leaf", ""},
		{lockfile.NPM, []edge{{trial, "leaf", "1.0.0", 0}, {mid, "leaf", "1.0.0", 0}}, fixLeaf, "mid@2.0.0 pins it"},
		{lockfile.NPM, []edge{{trial, "leaf", "^1.0.0", peer}}, "npm update leaf", ""},
		{lockfile.NPM, nil, "npm install", "Nothing in the lockfile"},
		{lockfile.PNPM, []edge{{trial, "leaf", "1.0.0", 0}, {api, "leaf", "^1.0.0", dev}},
			"pnpm add --workspace-root --save-exact leaf@1.1.0 && pnpm --filter ./packages/api add --save-dev 'leaf@^1.1.0'", ""},
		{lockfile.PNPM, []edge{{mid, "leaf", "", 0}}, fixLeaf, "does not say whether mid@2.0.0 allows 1.1.0"},
		{lockfile.PNPM, []edge{{mid, "nick", "", 0}}, fixLeaf, "does not say whether mid@2.0.0 allows 1.1.0"},
		{lockfile.NPM, []edge{{mid, "nick", "npm:leaf@^1.0.0", 0}}, "npm update nick", ""},
		{lockfile.PNPM, []edge{{api, "leaf", "catalog:", 0}}, "fscan fix --package leaf", "catalog"},
		{lockfile.Yarn, []edge{{api, "leaf", "1.0.0", dev}}, "yarn workspace @acme/api add --dev --exact leaf@1.1.0", ""},
		{lockfile.Yarn, []edge{{mid, "leaf", "^1.0.0", 0}}, "fscan fix --package leaf", "only the lockfile"},
		{lockfile.Berry, []edge{{trial, "leaf", "npm:^1.0.0", 0}}, "yarn add 'leaf@^1.1.0'", ""},
		{lockfile.Berry, []edge{{mid, "leaf", "npm:^1.0.0", 0}}, "yarn up --recursive leaf", ""},
		{lockfile.Bun, []edge{{api, "leaf", "1.0.0", 0}}, "bun add --cwd ./packages/api --exact leaf@1.1.0", ""},
		{lockfile.Bun, []edge{{mid, "leaf", "^1.0.0", 0}}, "bun update leaf", ""},
		{lockfile.Deno, []edge{{trial, "leaf", "npm:leaf@1.0.0", dev}}, "deno add --dev npm:leaf@1.1.0", ""},
		{lockfile.Deno, []edge{{api, "old", "npm:leaf@~1.0.0", 0}}, "(cd ./packages/api && deno add 'old@npm:leaf@~1.1.0')", ""},
		{lockfile.PNPM, []edge{{trial, "leaf", "work:1.0.0", 0}}, "pnpm add --save-exact leaf@work:1.1.0", ""},
		{lockfile.PNPM, []edge{{trial, "old", "work:leaf@~1.0.0", 0}}, "pnpm add 'old@work:leaf@~1.1.0'", ""},
		{lockfile.Berry, []edge{{trial, "leaf", "patch:leaf@npm%3A1.0.0#~/a.patch", 0}}, "", "no command would keep"},
		{"cyclonedx", []edge{{trial, "leaf", "", 0}}, "", ""},
		{lockfile.Deno, []edge{{trial, "leaf", "1.0.0", 0}, {mid, "leaf", "", 0}}, "deno add npm:leaf@1.1.0", "may keep its copy"},
		{lockfile.Deno, []edge{{trial, "leaf", "1.0.0", 0}, {mid, "leaf", "1.0.0", 0}}, "", "pins it"},
		{lockfile.Deno, []edge{{mid, "leaf", "", 0}}, "", "deno.lock"},
	} {
		step := planLeaf(sample(c.format, c.edges...), fixed("A", "", "1.1.0"))
		if step.Command != c.command || !strings.Contains(noteOf(step), c.note) || c.note == "" && noteOf(step) != "" {
			t.Errorf("%s %v:\n got %q, %q\nwant %q, %q", c.format, c.edges, step.Command, noteOf(step), c.command, c.note)
		}
	}
}

func TestPlanDoesNotAddWhatPNPMLocksForItself(t *testing.T) {
	g := sample(lockfile.PNPM, edge{trial, "leaf", "1.0.0", lockfile.Development})
	for manifest, want := range map[string]string{
		`{"devDependencies": {"leaf": "1.0.0"}}`:               "pnpm add --save-dev --save-exact leaf@1.1.0",
		`{"devEngines": {"packageManager": {"name": "leaf"}}}`: "",
	} {
		files := fstest.MapFS{"package.json": {Data: []byte(manifest)}}
		step := Plan(files, g, []Need{{Name: "leaf", Version: "1.0.0", Known: []advisories.Advisory{fixed("A", "", "1.1.0")}}})[0]
		if step.Command != want || strings.Contains(noteOf(step), "devEngines") != (want == "") {
			t.Errorf("%s: got %q, %q", manifest, step.Command, noteOf(step))
		}
	}
}

func TestPlanQuotesOddNames(t *testing.T) {
	for name, want := range map[string]string{
		"-rf":       "npm install --save-exact -- -rf@1.1.0",
		"a;$(id)'b": `npm install --save-exact 'a;$(id)'\''b@1.1.0'`,
	} {
		g := sample(lockfile.NPM, edge{trial, name, "1.0.0", 0})
		g.Packages[leaf].Name = name
		if got := planLeaf(g, fixed("A", "", "1.1.0")).Command; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPlanPointsAtTheBundler(t *testing.T) {
	g := sample(lockfile.NPM, edge{mid, "leaf", "^1.0.0", 0})
	g.Packages[leaf].Bundled = true
	if step := planLeaf(g, fixed("A", "", "1.1.0")); step.Command != "" || !strings.Contains(noteOf(step), "bundled inside mid@2.0.0") {
		t.Errorf("got %+v", step)
	}
}

func TestPlanPromisesNothingOfAParentsUpgrade(t *testing.T) {
	for spec, want := range map[string]string{"2.0.0": "fscan fix --package mid", "^2.0.0": "fscan fix --package mid"} {
		g := sample(lockfile.NPM, edge{mid, "leaf", "1.0.0", 0})
		g.Packages[trial].Dependencies[0].Spec = spec
		steps := Plan(fstest.MapFS{}, g, []Need{
			{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "1.0.1"))},
			{Name: "mid", Version: "2.0.0", Known: known(fixed("B", "", "2.1.0"))},
		})
		if steps[0].Command != fixLeaf || !steps[0].ByFix || strings.Contains(noteOf(steps[0]), "2.1.0") || steps[1].Command != want {
			t.Errorf("%s: got %q, %q and %q", spec, steps[0].Command, noteOf(steps[0]), steps[1].Command)
		}
	}
}

func TestPlanGivesTheMildestFixForABreakingUpgrade(t *testing.T) {
	const major = "fscan fix --major --package leaf"
	for _, c := range []struct {
		format lockfile.Format
		edges  []edge
		want   string
	}{
		{lockfile.NPM, []edge{{trial, "leaf", "^1.0.0", 0}}, major},
		{lockfile.NPM, []edge{{trial, "leaf", "1.0.0", 0}, {mid, "leaf", "^1.0.0", 0}}, major},
		{lockfile.NPM, []edge{{mid, "leaf", "^1.0.0", 0}}, fixLeaf}, // A later mid may bring it.
		{lockfile.NPM, []edge{{mid, "leaf", ">=1.0.0", 0}}, fixLeaf},
		{lockfile.NPM, nil, "npm install"},
		{lockfile.Deno, []edge{{trial, "leaf", "1.0.0", 0}}, "deno add npm:leaf@2.0.0"},
	} {
		if got := planLeaf(sample(c.format, c.edges...), fixed("A", "", "2.0.0")).Command; got != c.want {
			t.Errorf("%s %v: got %s, want %s", c.format, c.edges, got, c.want)
		}
	}
}

func TestOnlyAnOverrideThatAppliesHoldsAVersion(t *testing.T) {
	for _, c := range []struct {
		format   lockfile.Format
		manifest string
		holds    bool
	}{
		{lockfile.NPM, `{"overrides": {"mid": {"leaf": "1.0.0"}}}`, true},
		{lockfile.NPM, `{"overrides": {"absent": {"leaf": "1.0.0"}}}`, false},
		{lockfile.NPM, `{"overrides": {"mid@1": {"leaf": "1.0.0"}}}`, false},
		{lockfile.NPM, `{"overrides": {"leaf@<1": "1.0.0"}}`, false},
		{lockfile.PNPM, `{"pnpm": {"overrides": {"mid>leaf@<1": "1.0.0"}}}`, true},
		{lockfile.PNPM, `{"pnpm": {"overrides": {"absent>leaf": "1.0.0"}}}`, false},
		{lockfile.Berry, `{"resolutions": {"absent/leaf": "1.0.0"}}`, false},
		{lockfile.Yarn, `{"resolutions": {"absent/leaf": "1.0.0"}}`, true},
	} {
		need := Need{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "1.1.0"))}
		files := fstest.MapFS{"package.json": {Data: []byte(c.manifest)}}
		step := Plan(files, sample(c.format, edge{mid, "leaf", "^1.0.0", 0}), []Need{need})[0]
		if strings.Contains(noteOf(step), "An override holds it at 1.0.0") != c.holds {
			t.Errorf("%s %s: got %q, %q", c.format, c.manifest, step.Command, noteOf(step))
		}
	}
}

func TestPlanReadsTheProjectsFiles(t *testing.T) {
	for _, c := range []struct {
		format                    lockfile.Format
		from                      int
		file, text, command, note string
	}{
		{lockfile.NPM, trial, "package.json", `{"dependencies": {"leaf": "1.0.0"}, "devDependencies": {"leaf": "1.0.0"}}`, fixLeaf, "two sections"},
		{lockfile.Berry, mid, ".yarnrc.yml", "packageExtensions:\n  mid@*:\n    dependencies: {leaf: 1.0.0}\n", fixLeaf, "in .yarnrc.yml adds it to mid"},
		{lockfile.PNPM, mid, "package.json", `{"pnpm": {"packageExtensions": {"mid": {"dependencies": {"leaf": "1.0.0"}}}}}`, fixLeaf, "adds it to mid"},
		{lockfile.PNPM, mid, ".pnpmfile.cjs", "", "", "cannot run here, because of .pnpmfile.cjs. Try pnpm update leaf"},
		{lockfile.NPM, trial, "patches/leaf+1.0.0.patch", "", "", "patches 1.0.0"},
		{lockfile.Berry, trial, "package.json", `{"dependenciesMeta": {"leaf@1.0.0": {"built": false}}}`, "", "Add the same for 1.1.0"},
		{lockfile.PNPM, trial, "pnpm-workspace.yaml", "patchedDependencies:\n  leaf@1.0.0: a.patch\n", "", "patches 1.0.0"},
		{lockfile.Berry, mid, "package.json", `{"resolutions": {"leaf": "patch:leaf@npm%3A1.0.0#a.patch"}}`, "", "patches 1.0.0"},
	} {
		need := Need{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "1.1.0"))}
		step := Plan(fstest.MapFS{c.file: {Data: []byte(c.text)}}, sample(c.format, edge{c.from, "leaf", "1.0.0", 0}), []Need{need})[0]
		if step.Command != c.command || !strings.Contains(noteOf(step), c.note) {
			t.Errorf("%s: got %q, %q", c.text, step.Command, noteOf(step))
		}
	}
}

func TestPlanGivesNoCommandForAnAddress(t *testing.T) {
	g := sample(lockfile.NPM, edge{trial, "leaf", "https://registry.example.com/leaf/-/leaf-1.0.0.tgz", 0})
	g.Packages[leaf].Source = lockfile.Tarball
	if step := planLeaf(g, fixed("A", "", "1.1.0")); step.Command != "" || !strings.Contains(noteOf(step), "Change the address") {
		t.Errorf("got %q, %q", step.Command, noteOf(step))
	}
}

func malware(versions ...string) advisories.Advisory {
	return advisories.Advisory{ID: "MAL", Malware: true, Versions: versions}
}

func TestAdviceSaysWhyThereIsNoTarget(t *testing.T) {
	flaw, critical := fixed("A", "", "1.1.0"), fixed("B", "1.0.5", "")
	critical.Severity = advisories.Critical
	for want, other := range map[string]advisories.Advisory{"has B (critical), which 1.0.0 does not": critical, "is malware (MAL)": malware("1.1.0")} {
		step := planLeaf(sample(lockfile.NPM, edge{trial, "leaf", "^1.0.0", 0}), flaw, other)
		version, obstacle := step.Obstacle(flaw)
		if step.To != "" || version != "1.1.0" || obstacle.ID != other.ID || !strings.Contains(advice.Words(step.Advice(flaw)...), want) {
			t.Errorf("got %q and %q, want %q", step.To, advice.Words(step.Advice(flaw)...), want)
		}
	}
}

func TestPlanOnMalware(t *testing.T) {
	hijack := fixed("MAL", "1.0.0", "1.0.1")
	hijack.Malware = true
	// These advisories show that 1.0.2 and 1.0.3 exist.
	older := known(fixed("A", "", "1.0.2"), fixed("B", "", "1.0.3"), malware("1.0.5"))
	for _, c := range []struct {
		format            lockfile.Format
		from              int
		installed         string
		known             []advisories.Advisory
		command, sentence string
	}{
		{lockfile.NPM, trial, "1.0.0", known(hijack), "npm install 'leaf@^1.0.1'", "Move leaf to 1.0.1. Isolate the machines that installed it, then rotate"},
		{lockfile.NPM, trial, "1.0.0", known(hijack, malware("1.0.9")), "npm install --save-exact leaf@1.0.1", ""},
		{lockfile.NPM, mid, "1.0.0", known(hijack), "npm update leaf", ""},
		{lockfile.NPM, trial, "1.0.5", older, "npm install --save-exact leaf@1.0.3", "Move leaf to 1.0.3"},
		{lockfile.NPM, trial, "1.90.1", known(fixed("A", "", "1.0.1"), malware("1.90.1")), "", "run: npm view leaf versions"},
		{lockfile.NPM, mid, "1.0.90", known(fixed("A", "", "1.0.1"), malware("1.0.90")), "", "run: npm view leaf versions"},
		{lockfile.NPM, trial, "1.90.0", known(fixed("A", "", "1.89.2"), malware("1.90.0")), "npm install --save-exact leaf@1.89.2", ""},
		{lockfile.Installed, trial, "1.0.5", known(malware("1.0.5")), "", "Remove leaf or pin it"},
		{lockfile.Deno, trial, "1.0.5", older, "deno add npm:leaf@1.0.3", ""},
		{lockfile.NPM, mid, "1.0.5", older, "npm pkg set 'overrides[leaf@1.0.5]=1.0.3' && npm install", ""},
		{lockfile.PNPM, mid, "1.0.5", older, "", `Add "leaf@1.0.5": "1.0.3" to overrides in pnpm-workspace.yaml`},
		{lockfile.NPM, trial, "1.0.5", known(malware("1.0.5")), "npm install --save-exact leaf@1.0.0", "versions may show a nearer one"},
		{lockfile.NPM, trial, "1.0.5", known(fixed("A", "", "1.0.2"), fixed("B", "1.0.1", "1.0.5"), malware("1.0.5")), "", "npm view leaf versions"},
	} {
		g := sample(c.format, edge{c.from, "leaf", "^1.0.0", 0})
		g.Packages[leaf].Version = c.installed
		step := Plan(fstest.MapFS{}, g, []Need{{Name: "leaf", Version: c.installed, Known: c.known}})[0]
		if said := noteOf(step) + advice.Words(step.Advice(c.known[len(c.known)-1])...); step.Command != c.command || !strings.Contains(said, c.sentence) {
			t.Errorf("got %q, %q; want %q, %q", step.Command, said, c.command, c.sentence)
		}
	}
}

func TestPlanSeesAnOverrideWithinTheRange(t *testing.T) {
	for _, c := range []struct {
		from           int
		override, want string
	}{
		{mid, "1.0.0", fixLeaf},
		{mid, "^1.0.0", "npm update leaf"},
		{mid, "2.0.0", "npm update leaf"},
		{trial, "^1.0.0", fixLeaf},
		{trial, "$leaf", "npm install 'leaf@^1.1.0'"},
	} {
		need := Need{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "1.1.0"))}
		files := fstest.MapFS{"package.json": {Data: fmt.Appendf(nil, `{"overrides": {"leaf": %q}}`, c.override)}}
		if got := Plan(files, sample(lockfile.NPM, edge{c.from, "leaf", "^1.0.0", 0}), []Need{need})[0].Command; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPlanAvoidsACommandThatEndsInALaterAdvisory(t *testing.T) {
	for _, c := range []struct {
		from       int
		spec       string
		later      advisories.Advisory
		want, note string
	}{
		{mid, "^1.0.0", fixed("B", "1.2.0", ""), fixLeaf, "B affects later ones"},
		{mid, "^1.0.0", fixed("B", "1.2.0-rc.1", "2.0.0"), fixLeaf, "B affects later ones"},
		{trial, "^1.0.0", fixed("B", "1.2.0", "2.0.0"), fixLeaf, "B affects later ones"},
		{trial, "~1.0.0", fixed("B", "1.2.0", ""), "npm install 'leaf@~1.0.1'", ""},
		{mid, "^1.0.0", fixed("B", "1.2.0", "1.2.1"), fixLeaf, "B affects later ones"}, // An age gate may hold 1.2.1 back.
		{mid, "^1.0.0", malware("1.2.7"), fixLeaf, "MAL affects later ones"},
		{trial, "^1.0.0", malware("1.2.7"), fixLeaf, "MAL affects later ones"},
		{trial, "1.0.0", malware("1.2.7"), "npm install --save-exact leaf@1.0.1", ""},
		{mid, "^1.0.0", malware("1.2.7-rc.1"), "npm update leaf", ""},
		{mid, "~1.0.0 || 3.x", fixed("B", "2.5.0", ""), fixLeaf, "B affects later ones"},
		{mid, "^1.0.0", advisories.Advisory{ID: "B", Ranges: []advisories.Range{{From: "1.0.1", FromExclusive: true}}}, fixLeaf, "B affects"},
		{mid, "^1.0.0", fixed("B", "2.0.0", ""), "npm update leaf", ""},
	} {
		step := planLeaf(sample(lockfile.NPM, edge{c.from, "leaf", c.spec, 0}), fixed("A", "", "1.0.1"), c.later)
		if step.Command != c.want || !strings.Contains(noteOf(step), c.note) {
			t.Errorf("%s with %v: got %q, %q", c.spec, c.later.Ranges, step.Command, noteOf(step))
		}
	}
}

func TestPlanKnowsThatAnUpdateMovesEveryVersion(t *testing.T) {
	g := sample(lockfile.NPM, edge{mid, "leaf", "^1.0.0", 0})
	g.Packages[trial].Dependencies = append(g.Packages[trial].Dependencies, lockfile.Dependency{Name: "leaf", Spec: "^2.0.0", To: len(g.Packages)})
	g.Packages = append(g.Packages, lockfile.Package{Name: "leaf", Version: "2.0.0", Source: lockfile.Registry})
	if got := planLeaf(g, fixed("A", "", "1.1.0"), malware("2.0.1")).Command; got != fixLeaf {
		t.Errorf("got %s", got)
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
