package fix

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// familyRegistry answers from lines of "name version", then "dependency=range", "peer:name=range",
// "dev:name=range", "engine:node=range" or, for a plugin's code, "code:fastify=range".
type familyRegistry struct {
	manager.Manager
	lines   []string
	mu      sync.Mutex
	fetches int
}

func (r *familyRegistry) fields(id manager.PackageID, prefix string) map[string]string {
	found := map[string]string{}
	for _, line := range r.lines {
		if words := strings.Fields(line); words[0] == id.Name && words[1] == id.Version {
			for _, word := range words[2:] {
				key, value, _ := strings.Cut(word, "=")
				if name, ok := strings.CutPrefix(key, prefix); ok && !strings.Contains(name, ":") {
					found[name] = value
				}
			}
		}
	}
	return found
}

func (r *familyRegistry) View(_ context.Context, name, _ string) (releases []manager.Release, _ error) {
	for _, line := range r.lines {
		if words := strings.Fields(line); words[0] == name {
			id, release := manager.PackageID{Name: name, Version: words[1]}, manager.Release{Version: words[1]}
			release.Regular.Value, release.Peers.Value = r.fields(id, ""), r.fields(id, "peer:")
			release.Development.Value, release.Engines.Value = r.fields(id, "dev:"), r.fields(id, "engine:")
			releases = append(releases, release)
		}
	}
	return releases, nil
}

func (r *familyRegistry) Unpack(_ context.Context, ids []manager.PackageID) (map[manager.PackageID]fs.FS, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fetches++
	unpacked := map[manager.PackageID]fs.FS{}
	for _, id := range ids {
		code := "module.exports = () => {}"
		if wants := r.fields(id, "code:")[fastify]; wants != "" {
			code = fmt.Sprintf("const fp = require('fastify-plugin')\nmodule.exports = fp(() => {}, { fastify: %q })", wants)
		}
		unpacked[id] = fstest.MapFS{"package.json": {Data: []byte("{}")}, "index.js": {Data: []byte(code)}}
	}
	return unpacked, nil
}

// solverFor locks each package at the first version listed, and declares some with a caret.
func (r *familyRegistry) solverFor(declared string, format lockfile.Format) *solver {
	g := &lockfile.Graph{Format: format, Roots: []int{0}, Packages: []lockfile.Package{{Name: "app", Dir: ".", Source: lockfile.Workspace}}}
	index := map[string]int{}
	for _, line := range r.lines {
		if words := strings.Fields(line); index[words[0]] == 0 {
			index[words[0]] = len(g.Packages)
			g.Packages = append(g.Packages, lockfile.Package{Name: words[0], Version: words[1], Source: lockfile.Registry})
		}
	}
	for i := range g.Packages {
		p := &g.Packages[i]
		for prefix, kind := range map[string]lockfile.Kind{"": lockfile.Regular, "peer:": lockfile.Peer} {
			for name, wants := range r.fields(manager.PackageID{Name: p.Name, Version: p.Version}, prefix) {
				if kind != lockfile.Peer || format != lockfile.Yarn {
					p.Dependencies = append(p.Dependencies, lockfile.Dependency{Name: name, Spec: wants, Kind: kind, To: index[name]})
				}
			}
		}
	}
	var entries []string
	for name := range strings.FieldsSeq(declared) {
		wants := "^" + g.Packages[index[name]].Version
		g.Packages[0].Dependencies = append(g.Packages[0].Dependencies, lockfile.Dependency{Name: name, Spec: wants, To: index[name]})
		entries = append(entries, fmt.Sprintf("%q: %q", name, wants))
	}
	f := edit.Files{project.FileName: []byte(`{"dependencies": {` + strings.Join(entries, ",") + `}}`)}
	s := &solver{state: newState(f, g), registry: manager.NewRegistry(r), contents: newContents(f.FS(), r), lockfile: "lock"}
	s.holders = upgrade.NewHolders(s.manager, s.settings, g, s.dependents)
	s.node, s.nodePin = declaredNode(fstest.MapFS{".nvmrc": {Data: []byte("18\n")}})
	s.known = func(string) ([]advisories.Advisory, error) { return nil, nil }
	return s
}

const (
	lockstep = "@n/core 1.3.0 peer:@n/common=^1.0.0,@n/common 1.3.0,@n/web 1.3.0 peer:@n/core=^1.0.0,other 1.3.0 peer:@n/core=*," +
		"other 1.4.2,@n/common 1.4.0,@n/common 1.4.2,@n/core 1.4.2 peer:@n/common=^1.0.0,@n/web 1.4.2 peer:@n/core=^1.0.0," +
		"@n/common 2.0.0,@n/common 2.1.0,@n/core 2.1.0 peer:@n/common=^2.0.0,@n/web 2.1.0 peer:@n/core=^2.0.0"
	plugins = "fastify 4.0.0,fastify 5.0.0,fastify 5.1.0,fastify-plugin 4.0.0," +
		"fastify-a 1.0.0 code:fastify=4.x,fastify-a 1.1.0 code:fastify=4.x dev:fastify=^4.0.0," +
		"fastify-a 2.0.0 code:fastify=5.x dev:fastify=^5.0.0," +
		"fastify-b 1.0.0 code:fastify=4.x,fastify-b 2.0.0 code:fastify=5.x dev:fastify=^5.0.0,fastify-any 1.0.0 code:fastify=>=4"
)

func TestFamiliesMoveTogether(t *testing.T) {
	for _, c := range []struct {
		name, declared, published string
		// flaws are "name from fixed". The first names the need.
		flaws           string
		major, breaking bool
		want            string
		maxFetches      int
	}{
		{name: "the host follows", declared: "dom view", flaws: "dom 0.0.0 1.1.0", want: "dom@1.1.0 view@1.1.0",
			published: "dom 1.0.0 peer:view=^1.0.0,view 1.0.0,dom 1.1.0 peer:view=^1.1.0,view 1.1.0,view 1.2.0"},
		{name: "to a version with no advisory", declared: "dom view", flaws: "dom 0.0.0 1.1.0,view 1.1.0 1.2.0", want: "dom@1.1.0 view@1.2.0",
			published: "dom 1.0.0 peer:view=^1.0.0,view 1.0.0,dom 1.1.0 peer:view=^1.1.0,view 1.1.0,view 1.2.0"},
		{name: "the dependent follows", declared: "dom view", flaws: "view 0.0.0 2.0.0", major: true, want: "dom@1.2.0 view@2.1.0",
			published: "dom 1.0.0 peer:view=^1.0.0,view 1.0.0,dom 1.1.0 peer:view=^1.0.0,dom 1.2.0 peer:view=^2.1.0,view 2.0.0,view 2.1.0"},
		{name: "a member's major", declared: "dom view", flaws: "dom 0.0.0 1.1.0", want: "needs-major: dom@1.1.0 needs view ^2.0.0 as a peer",
			published: "dom 1.0.0 peer:view=^1.0.0,view 1.0.0,dom 1.1.0 peer:view=^2.0.0,view 2.0.0"},
		{name: "unmet before", declared: "dom view", flaws: "view 0.0.0 1.1.0", want: "view@1.1.0",
			published: "dom 1.0.0 peer:view=^0.1.0,view 1.0.0,view 1.1.0"},
		{name: "a later fix that fits", declared: "dom view", flaws: "dom 0.0.0 1.0.1", want: "dom@1.0.2",
			published: "dom 1.0.0 peer:view=^1.0.0,view 1.0.0,dom 1.0.1 peer:view=^9.0.0,dom 1.0.2 peer:view=^1.0.0"},
		{name: "in step", declared: "@n/core @n/common @n/web other", published: lockstep, flaws: "@n/common 0.0.0 1.4.2",
			want: "@n/common@1.4.2 @n/core@1.4.2 @n/web@1.4.2"},
		{name: "in step, a major", declared: "@n/core @n/common @n/web other", published: lockstep, flaws: "@n/web 0.0.0 2.1.0", major: true,
			want: "@n/common@2.1.0 @n/core@2.1.0 @n/web@2.1.0"},
		{name: "plugins follow", declared: "fastify fastify-a fastify-b fastify-any", published: plugins, flaws: "fastify 0.0.0 5.1.0",
			major: true, want: "fastify-a@2.0.0 fastify-b@2.0.0 fastify@5.1.0", maxFetches: 2},
		{name: "a plugin leads", declared: "fastify fastify-a fastify-b", published: plugins, flaws: "fastify-a 0.0.0 2.0.0", major: true,
			want: "fastify-a@2.0.0 fastify-b@2.0.0 fastify@5.0.0", maxFetches: 4},
		{name: "a plugin's minor", declared: "fastify fastify-a", published: plugins, flaws: "fastify-a 0.0.0 1.1.0", want: "fastify-a@1.1.0"},
		{name: "an adapter leads", declared: "web fastify-a", flaws: "web 0.0.0 2.0.0", major: true, want: "fastify-a@2.0.0 web@2.0.0",
			published: plugins + ",web 1.0.0 fastify=4.0.0,web 2.0.0 fastify=5.1.0", maxFetches: 2},
		{name: "a plugin further down", declared: "fastify kit", flaws: "fastify 0.0.0 5.0.0", major: true, want: "fastify@5.0.0 kit@1.1.0",
			published: plugins + ",kit 1.0.0 deep=^1.0.0,kit 1.1.0 deep=^2.0.0,deep 1.0.0 fastify-plugin=^4.0.0 code:fastify=4.x," +
				"deep 2.0.0 code:fastify=5.x", maxFetches: 2},
		{name: "the code is the truth", declared: "fastify fastify-c", flaws: "fastify 0.0.0 5.0.0", major: true, maxFetches: 5,
			published: plugins + ",fastify-c 1.0.0 code:fastify=4.x,fastify-c 1.1.0 code:fastify=4.x dev:fastify=^5.0.0," +
				"fastify-c 1.2.0 code:fastify=5.x dev:fastify=^4.0.0,fastify-c 1.3.0 code:fastify=5.x", want: "fastify-c@1.2.0 fastify@5.0.0"},
		{name: "an abandoned plugin", declared: "fastify fastify-c", flaws: "fastify 0.0.0 5.0.0", major: true, maxFetches: 1,
			published: plugins + ",fastify-c 1.0.0 code:fastify=4.x", want: "would-break: fastify-c@1.0.0 demands Fastify 4.x, and the project " +
				"would have fastify@5.0.0. No later version of fastify-c fits. Replace or remove fastify-c, or pass --allow-breaking. " +
				"node_modules/fastify-c/index.js:2"},
		{name: "breaking allowed", declared: "fastify fastify-a fastify-c", flaws: "fastify 0.0.0 5.0.0", major: true, breaking: true,
			published: plugins + ",fastify-c 1.0.0 code:fastify=4.x", want: "fastify-a@2.0.0 fastify@5.0.0", maxFetches: 2},
		{name: "engines pass over", declared: "a", flaws: "a 0.0.0 1.1.0", breaking: true, want: "a@1.2.0",
			published: "a 1.0.0,a 1.1.0 engine:node=>=20,a 1.2.0 engine:node=>=18.17"},
		{name: "engines refuse", declared: "a", flaws: "a 0.0.0 1.1.0", published: "a 1.0.0,a 1.1.0 engine:node=>=20.9",
			want: "would-break: a@1.1.0 needs Node.js >=20.9, and .nvmrc:1 says 18. " +
				"Raise Node.js to 20.9 in .nvmrc, or pass --allow-breaking. .nvmrc:1"},
		{name: "engines lifted", declared: "a", flaws: "a 0.0.0 1.1.0", breaking: true, want: "a@1.1.0",
			published: "a 1.0.0,a 1.1.0 engine:node=>=20"},
		{name: "engines failed before", declared: "a", flaws: "a 0.0.0 1.1.0", want: "a@1.1.0",
			published: "a 1.0.0 engine:node=>=20,a 1.1.0 engine:node=>=22"},
	} {
		for _, format := range []lockfile.Format{lockfile.NPM, lockfile.Yarn} {
			registry := &familyRegistry{lines: strings.Split(c.published, ",")}
			s := registry.solverFor(c.declared, format)
			s.allowMajor, s.allowBreaking = c.major, c.breaking
			known := map[string][]advisories.Advisory{}
			for line := range strings.SplitSeq(c.flaws, ",") {
				words := strings.Fields(line)
				known[words[0]] = []advisories.Advisory{{ID: "FX", Ranges: []advisories.Range{{From: words[1], To: words[2], Fixed: words[2]}}}}
			}
			s.known = func(name string) ([]advisories.Advisory, error) { return known[name], nil }
			id := s.idAt(s.dependencyOf(0, strings.Fields(c.flaws)[0])[0])
			got := describePlan(s.solve(t.Context(), need{PackageID: id, advisories: []string{"FX"}, floor: id.Version}))
			if got != c.want && (!strings.Contains(c.want, ":") || !strings.HasPrefix(got, c.want)) || registry.fetches > c.maxFetches {
				t.Errorf("%s, %s, after %d fetches:\n got %s\nwant %s", c.name, format, registry.fetches, got, c.want)
			}
		}
	}
}

// describePlan gives where the declared packages go, or the refusal with its lines.
func describePlan(p plan, err error) string {
	var words []string
	if err != nil {
		why := refusal.Of(err)
		for _, b := range why.Breaks {
			words = append(words, fmt.Sprintf("%s:%d", b.Path, b.Line))
		}
		return fmt.Sprintf("%s: %s %s %s", why.Code, why.Reason, why.Next, strings.Join(words, " "))
	}
	for _, m := range mergeMoves(p.moves) {
		if m.Declared != nil {
			words = append(words, m.From.Name+"@"+m.To)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestOnlyNewlyBrokenBondsCount(t *testing.T) {
	const old = "stale 1.0.0 peer:view=^0.1.0,dom 1.0.0 peer:view=^1.0.0,fastify-a 1.0.0 code:fastify=4.x,"
	for _, format := range []lockfile.Format{lockfile.NPM, lockfile.Yarn} {
		at := func(lines string) *solver {
			s := (&familyRegistry{lines: strings.Split(old+lines, ",")}).solverFor("stale dom view fastify fastify-a", format)
			if err := s.learnPeers(t.Context(), []manager.PackageID{s.idAt(1), s.idAt(2)}); err != nil {
				t.Fatal(err)
			}
			return s
		}
		broken, err := at("view 2.0.0,fastify 5.0.0").brokenBonds(t.Context(), at("view 1.0.0,fastify 4.0.0"))
		if err != nil || len(broken) != 2 || broken[0].dependent.Name != "dom" || broken[1].dependent.Name != "fastify-a" {
			t.Errorf("%s: got %v, %v", format, broken, err)
		}
	}
}

func TestANewPackageGivesWayToOneThatRuns(t *testing.T) {
	const rest = "mid 1.9.0 leaf=^2.0.0,mid 1.0.0 leaf=^1.0.0,mid 1.8.0 leaf=^1.0.0,leaf 2.0.0 engine:node=>=22"
	before := (&familyRegistry{lines: []string{"top 1.0.0"}}).solverFor("top", lockfile.NPM)
	after := (&familyRegistry{lines: strings.Split("top 1.1.0 mid=^1.0.0,"+rest, ",")}).solverFor("top", lockfile.NPM)
	leaf := manager.PackageID{Name: "leaf", Version: "2.0.0"}
	if _, err := after.registry.Release(t.Context(), leaf); err != nil {
		t.Fatal(err)
	}
	why, moves := after.checkArrival(t.Context(), before, leaf), after.moveToOlder(t.Context(), before, leaf, nil)
	if why == nil || len(moves) != 1 || moves[0].From.Name != "mid" || moves[0].To != "1.8.0" {
		t.Errorf("got %v, %+v", why, moves)
	}
	raised := []manager.Move{{From: manager.PackageID{Name: "mid", Version: "1.0.0"}, To: "1.9.0"}}
	if moves := after.moveToOlder(t.Context(), before, leaf, raised); len(moves) > 0 {
		t.Errorf("an upgrade is undone: %+v", moves)
	}
}

func TestAParentGivesWaySoThatItsDependencyCan(t *testing.T) {
	const lines = "top 1.1.0 mid=^1.0.0,mid 1.9.0 leaf=^2.5.0,mid 1.7.0 leaf=^2.0.0,mid 1.8.0 leaf=^2.4.0," +
		"leaf 2.5.0 engine:node=>=22,leaf 2.4.0 engine:node=>=22,leaf 2.3.0"
	before := (&familyRegistry{lines: []string{"top 1.0.0"}}).solverFor("top", lockfile.NPM)
	after := (&familyRegistry{lines: strings.Split(lines, ",")}).solverFor("top", lockfile.NPM)
	moves := after.moveToOlder(t.Context(), before, manager.PackageID{Name: "leaf", Version: "2.5.0"}, nil)
	if len(moves) != 1 || moves[0].From.Name != "mid" || moves[0].To != "1.7.0" {
		t.Errorf("got %+v", moves)
	}
}

func TestTheProjectsNode(t *testing.T) {
	engines := func(text string) string { return `package.json={"engines": {"node": "` + text + `"}}` }
	for want, files := range map[string][]string{
		"18.19.0":    {".nvmrc=20", "Dockerfile=FROM node:18.19.0", engines(">=14")},
		"20.999.999": {".nvmrc=v20", engines(">=14")},
		"20.11.999":  {".node-version=20.11"},
		"18.999.999": {".nvmrc=lts/*", engines(">=22 || ^18.17")},
		"":           {engines("*")},
	} {
		fsys := fstest.MapFS{}
		for _, file := range files {
			name, text, _ := strings.Cut(file, "=")
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got, _ := declaredNode(fsys); got != want {
			t.Errorf("%v: got %q, want %q", files, got, want)
		}
	}
}

func TestStepsTellTheNetChange(t *testing.T) {
	at := func(version string) *state {
		return (&familyRegistry{lines: []string{"web " + version, "core " + version}}).solverFor("web core", lockfile.NPM).state
	}
	pass := func(from, to string) Step {
		change := func(name string) Edit {
			return Edit{project.FileName, []string{"dependencies", name}, "^" + from, "^" + to}
		}
		return Step{
			Lockfile: "lock", Name: "web", From: from, To: to, Method: Direct,
			Family: []Upgrade{{"core", from, to}}, Edits: []Edit{change("web"), change("core")},
		}
	}
	net := netSteps(at("1.0.0"), at("3.0.0"), []Step{pass("1.0.0", "2.0.0"), pass("2.0.0", "3.0.0")})
	want := pass("1.0.0", "3.0.0")
	want.Major = true
	if fmt.Sprint(net) != fmt.Sprint([]Step{want}) {
		t.Errorf("got %+v", net)
	}

	member := pass("1.0.0", "3.0.0")
	member.Name, member.Family = "core", nil
	net = netSteps(at("1.0.0"), at("3.0.0"), []Step{want, member})
	if fmt.Sprint(net[0].Edits, net[1].Edits) != fmt.Sprint(want.Edits[:1], want.Edits[1:]) {
		t.Errorf("each edit should stand once, with its own package: %+v", net)
	}
}
