package review

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

const (
	private    = "https://registry.example.com/"
	repository = "git+ssh://git@github.com/acme/a.git#"
)

var a1, a2, b1 = pkg{id: "a@1.0.0"}, pkg{id: "a@2.0.0"}, pkg{id: "b@1.0.0"}

// at returns a package that comes from an address by its version, and from one that is asked for by it.
func at(id, address string) pkg   { return pkg{id: id, address: address} }
func from(id, address string) pkg { return pkg{id: id, address: address, spec: address} }

func TestOrdinaryWorkIsSilent(t *testing.T) {
	needsA, nestedA := pkg{id: "b@1.0.0", needs: []string{"a"}}, pkg{id: "a@1.0.0", as: "b/node_modules/a", nested: true}
	platform := pkg{id: "a-linux@1.0.0", noHash: true}
	for name, change := range map[string][2]fstest.MapFS{
		"an upgrade":                 {npmLock(a1), npmLock(a2)},
		"an upgrade with its script": {npmLock(pkg{id: "a@1.0.0", script: true}), npmLock(pkg{id: "a@2.0.0", script: true})},
		"an upgrade that needs more": {npmLock(a1), npmLock(pkg{id: "a@2.0.0", needs: []string{"b"}}, b1)},
		"a removal":                  {npmLock(a1, b1), npmLock(a1)},
		"deduplication upwards":      {npmLock(a2, needsA, nestedA), npmLock(a2, needsA)},
		"deduplication downwards":    {npmLock(a1, needsA, pkg{id: "a@2.0.0", as: nestedA.as, nested: true}), npmLock(a1, needsA)},
		"an old copy for a newcomer": {npmLock(a2), npmLock(a2, needsA, nestedA)},
		"an old copy of a dependent": {npmLock(a2, pkg{id: "b@2.0.0", needs: []string{"a"}}),
			npmLock(a2, pkg{id: "b@2.0.0", needs: []string{"a"}},
				pkg{id: b1.id, as: "a/node_modules/b", nested: true, needs: []string{"a"}},
				pkg{id: a1.id, as: "a/node_modules/b/node_modules/a", nested: true})},
		"an alias":                    {npmLock(a1), npmLock(a1, pkg{id: "@s/b@1.0.0", as: "other"})},
		"build text":                  {npmLock(), npmLock(at("a@1.0.0+7", a1.resolved()))},
		"sha1 raised to sha512":       {npmLock(pkg{id: a1.id, hash: sha1Of(a1.id)}), npmLock(a1)},
		"a hash added":                {npmLock(pkg{id: a1.id, noHash: true}), npmLock(a1)},
		"a hash that was never there": {npmLock(pkg{id: a1.id, noHash: true}), npmLock(pkg{id: a2.id, noHash: true})},
		"a bundled copy": {npmLock(a1), npmLock(a1, needsA,
			pkg{id: a1.id, as: nestedA.as, nested: true, bundled: true, noHash: true})},
		"Yarn's public registry": {npmLock(a1), npmLock(at(a2.id, "https://registry.yarnpkg.com/a/-/a-2.0.0.tgz"))},
		"the next commit in git": {npmLock(from(a1.id, repository+"1111111")), npmLock(from(a1.id, repository+"2222222"))},
		"a host of the lockfile": {npmLock(at(a1.id, private+"a/-/a-1.0.0.tgz")), npmLock(at(a2.id, private+"a/-/a-2.0.0.tgz"))},
		"a host of the settings": {with(npmLock(a1), ".npmrc", "registry="+private), npmLock(at(a2.id, private+"a/-/a-2.0.0.tgz"))},
		"npm to Berry":           {npmLock(a1, pkg{id: platform.id}), berryLock("10c0", a1, platform)},
		"Berry to npm":           {berryLock("10c0", a1), npmLock(pkg{id: a1.id, script: true})},
		"another cacheKey":       {berryLock("8", a1, pkg{id: platform.id}), berryLock("10c0", a1, platform)},
	} {
		if got := alarms(reviewOf(t, change[0], change[1])); got != "" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAMoveWithTheSameHashIsNoChange(t *testing.T) {
	for layout, address := range map[string]string{
		"Artifactory":        private + "artifactory/api/npm/npm-virtual/@s/a/-/@s/a-1.0.0.tgz",
		"Artifactory, plain": private + "artifactory/api/npm/npm-virtual/@s/a/-/a-1.0.0.tgz?dl=https%3A%2F%2Fregistry.example.com",
		"Nexus":              private + "repository/npm-group/@s/a/-/a-1.0.0.tgz",
		"GitHub Packages":    "https://npm.pkg.github.com/download/@s/a/1.0.0/5f1e6bd0c3a1",
		"GitLab":             private + "api/v4/projects/7/packages/npm/@s/a/-/@s/a-1.0.0.tgz",
		"Verdaccio":          "http://registry.example.com:4873/@s%2fa/-/a-1.0.0.tgz",
	} {
		changes, problems := reviewOf(t, npmLock(pkg{id: "@s/a@1.0.0"}), npmLock(at("@s/a@1.0.0", address)))
		if len(changes)+len(problems) > 0 {
			t.Errorf("%s: got %+v and %+v", layout, changes, problems)
		}
	}
}

func TestAlarms(t *testing.T) {
	const moved = private + "a/-/a-1.0.0.tgz"
	other := sha512Of("other")
	weak := pkg{id: a1.id, hash: sha1Of(a1.id)}
	needsA := pkg{id: "b@1.0.0", needs: []string{"a"}}
	for _, test := range []struct {
		name          string
		before, after fstest.MapFS
		want          string
	}{
		{"another package's address", npmLock(), npmLock(at(a1.id, b1.resolved())), "address-mismatch"},
		{"another version's address", npmLock(), npmLock(at(a1.id, a2.resolved())), "address-mismatch"},
		{"another scope's address", npmLock(), npmLock(at(a1.id, pkg{id: "@s/a@1.0.0"}.resolved())), "address-mismatch"},
		{"another hash", npmLock(a1), npmLock(pkg{id: a1.id, hash: other}), "content-changed"},
		{"a second hash", npmLock(a1), npmLock(pkg{id: a1.id, hash: a1.integrity() + " " + other}), "content-changed"},
		{"another hash behind an alias", npmLock(a1), npmLock(a1, pkg{id: a1.id, as: "x", hash: other}), "content-changed"},
		{"a hash that no manager reads", npmLock(a1), npmLock(pkg{id: a1.id, hash: strings.Replace(a1.integrity(), "sha", "SHA", 1)}),
			"content-changed unverified-change a:hash-weakened"},
		{"another checksum", berryLock("8", a1), berryLock("8", pkg{id: a1.id, hash: other}), "content-changed"},
		{"an upgrade from an unknown host", npmLock(a1), npmLock(at(a2.id, private+"a.tgz")), "content-changed unverified-change"},
		{"an unknown host and no hash", npmLock(a1), npmLock(pkg{id: a1.id, address: moved, noHash: true}), "content-changed a:hash-weakened"},
		{"an old hash that is not checked", npmLock(weak), npmLock(pkg{id: a1.id, address: moved, hash: weak.hash + " " + other}),
			"content-changed"},
		{"a host that only looks public", npmLock(a1), npmLock(at(a2.id, "https://"+npmHost+"@example.com/a.tgz")),
			"content-changed unverified-change"},
		{"a host that only git knew", npmLock(a1, from(b1.id, "git+https://example.com/b.git#1111111")),
			npmLock(at(a2.id, "https://example.com/a.tgz")), "content-changed unverified-change"},
		{"a host that Berry did not write down", berryLock("8", a1), npmLock(at(a1.id, moved)), "a:new-host"},
		{"an entry that claims to be bundled", npmLock(a1), npmLock(pkg{id: a1.id, address: moved, hash: other, bundled: true}),
			"content-changed"},
		{"a dependent that now asks for an address", npmLock(needsA, pkg{id: a1.id, nested: true}),
			npmLock(pkg{id: b1.id, needs: []string{"a " + private + "a.tgz"}},
				pkg{id: a1.id, nested: true, address: private + "a.tgz", hash: other}),
			"content-changed unverified-change a:new-source"},
		{"a tarball with other content", npmLock(from(a1.id, private+"a.tgz")),
			npmLock(pkg{id: a1.id, address: private + "a.tgz", spec: private + "a.tgz", hash: other}), "content-changed"},

		{"a new package with a script", npmLock(), npmLock(pkg{id: a1.id, script: true}), "a:install-script"},
		{"a script that is new", npmLock(a1), npmLock(pkg{id: a2.id, script: true}), "a:install-script"},
		{"a move to git", npmLock(a1), npmLock(from(a1.id, repository+"1111111")), "unverified-change a:new-source"},
		{"a move to a fork", npmLock(from(a1.id, repository+"1111111")), npmLock(from(a1.id, "git+ssh://git@github.com/x/a.git#1111111")),
			"unverified-change a:new-source"},
		{"a fork's tarball", npmLock(a1), npmLock(pkg{id: a1.id, address: private + "a.tgz", spec: private + "a.tgz", hash: other}),
			"unverified-change a:new-source"},
		{"a new tarball", npmLock(), npmLock(from(a1.id, private+"a.tgz")), "unverified-change a:new-source"},
		{"a local tarball that is not there", npmLock(from(a1.id, "file:a.tgz")),
			npmLock(pkg{id: a1.id, address: "file:a.tgz", spec: "file:a.tgz", hash: other}), "unverified-change a:new-source"},
		{"a new package from an unknown host", npmLock(), npmLock(at(a1.id, moved)), "a:new-host"},
		{"sha512 lowered to sha1", npmLock(a1), npmLock(weak), "a:hash-weakened"},
		{"a hash removed", npmLock(a1), npmLock(pkg{id: a1.id, noHash: true}), "a:hash-weakened"},
		{"a hash removed in an upgrade", npmLock(a1), npmLock(pkg{id: a2.id, noHash: true}), "a:hash-weakened"},
		{"every checksum removed", berryLock("8", a1), berryLock("8", pkg{id: a1.id, noHash: true}), "a:hash-weakened"},
		{"the same version needs more", npmLock(a1, b1), npmLock(a1, needsA), "b:gained-dependency"},
		{"a downgrade", npmLock(a2), npmLock(a1), "a:downgrade"},
		{"a downgrade of one copy", npmLock(a2, needsA), npmLock(a2, needsA, pkg{id: a1.id, as: "b/node_modules/a", nested: true}),
			"a:downgrade"},
	} {
		if got := alarms(reviewOf(t, test.before, test.after)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestCauses(t *testing.T) {
	needing := func(id string, needs ...string) pkg { return pkg{id: id, needs: needs} }
	nested := func(id string, needs ...string) pkg { return pkg{id: id, needs: needs, nested: true} }
	before := npmLock(needing("up@1.0.0", "shared", "gone"), needing("still@1.0.0", "shared", "loose"), needing("too@1.0.0", "loose"),
		nested("shared@1.0.0"), nested("gone@1.0.0"), nested("loose@1.0.0"))
	after := npmLock(needing("up@2.0.0", "shared", "new"), needing("still@1.0.0", "shared", "loose"), needing("too@1.0.0", "loose"),
		nested("shared@1.1.0"), nested("new@1.0.0", "deep"), pkg{id: "deep@1.0.0", nested: true, script: true}, nested("loose@1.0.1"))
	changes, _ := reviewOf(t, before, after)
	var got []string
	for _, c := range changes {
		got = append(got, fmt.Sprint(c.Name, " ", c.From, c.To, c.Via, c.Line, c.Direct))
	}
	want := []string{
		"deep [] [1.0.0] [up] 8 false", "gone [1.0.0] [] [up] 0 false", "loose [1.0.0] [1.0.1] [still too] 9 false",
		"new [] [1.0.0] [up] 7 false", "shared [1.0.0] [1.1.0] [up] 6 false", "up [1.0.0] [2.0.0] [up] 3 true",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNewAndRemovedLockfiles(t *testing.T) {
	g := read(t, npmLock(pkg{id: a1.id, script: true}))
	if changes, _ := Compare(Input{After: g}); alarms(changes, nil) != "a:install-script" {
		t.Errorf("a new lockfile: got %+v", changes)
	}
	if changes, _ := Compare(Input{Before: []*lockfile.Graph{g}}); len(changes) != 1 || len(changes[0].To) > 0 || !changes[0].Direct {
		t.Errorf("a removed lockfile: got %+v", changes)
	}
}

func TestTokensStayOut(t *testing.T) {
	const host = "https://user:SECRET@registry.example.com/SECRET/"
	changes, problems := reviewOf(t, npmLock(a1, b1), with(npmLock(
		at(a2.id, host+"x/-/x-1.0.0.tgz?token=SECRET"), pkg{id: "b@2.0.0"}, at("c@1.0.0", host+"c.tgz#SECRET"),
		from("d@1.0.0", host+"d.tgz?SECRET"), from("e@1.0.0", "git+https://SECRET@example.com/e.git#1111111"),
	), ".npmrc", "registry="+host+"\n//registry.example.com/SECRET/:_authToken=SECRET"))
	want := "address-mismatch content-changed " + strings.Repeat("unverified-change ", 3) + "d:new-source e:new-source c:new-host"
	if got := alarms(changes, problems); got != want {
		t.Errorf("got %s", got)
	}
	if text, _ := json.Marshal(facts.Report{Changes: changes, Problems: problems}); strings.Contains(string(text), "SECRET") {
		t.Errorf("got %s", text)
	}
}

func TestUnlocked(t *testing.T) {
	declaring := func(more string) *lockfile.Graph {
		return read(t, with(npmLock(a1), "package.json", "{\"dependencies\": {"+more+"\n\"a\": \"1.0.0\"}}"))
	}
	opened, rest := Unlocked([]*lockfile.Graph{declaring(`"old": "1",`)}, declaring("\"new\": \"1\",\n\"old\": \"1\","))
	if len(opened) != 1 || opened[0].Name != "new" || len(rest) != 1 || rest[0].Name != "old" {
		t.Errorf("got %+v and %+v", opened, rest)
	}
	if opened, _ := Unlocked([]*lockfile.Graph{declaring(`"old": "1",`)}, declaring(`"old": "2",`)); len(opened) != 1 {
		t.Errorf("an old gap that asks for something else: got %+v", opened)
	}
}

func TestAxiosIncident(t *testing.T) {
	var graphs []*lockfile.Graph
	for _, folder := range []string{"before", "during"} {
		g, err := lockfile.Read(os.DirFS(testenv.Shared(t, "third-party", "axios-incident", folder)), "package-lock.json")
		if err != nil {
			t.Fatal(err)
		}
		graphs = append(graphs, g)
	}
	changes, problems := Compare(Input{Before: graphs[:1], After: graphs[1], Path: "package-lock.json"})
	want := facts.Change{
		Lockfile: "package-lock.json", Name: "plain-crypto-js", From: []string{}, To: []string{"4.2.1"}, Line: 4372,
		Scope: "prod", Via: []string{"axios"}, Flags: []facts.ChangeFlag{facts.InstallScript},
	}
	if !reflect.DeepEqual(changes[0], want) || alarms(changes[1:], problems) != "" {
		t.Errorf("got %+v and %+v", changes, problems)
	}
}

// The generated projects are a few manifests, each locked by many managers and
// versions. So every pair of one family is a change of manager or of format.
func TestCorpusIsSilent(t *testing.T) {
	families := map[string][]*lockfile.Graph{}
	for _, name := range project.LockfileNames() {
		paths, _ := filepath.Glob(testenv.Shared(t, "lockfiles", "*", "*", name))
		for _, file := range paths {
			g, err := lockfile.ReadStrictly(os.DirFS(filepath.Dir(file)), name)
			if err != nil {
				t.Fatal(err)
			}
			g.Path = file
			changes, problems := Compare(Input{Before: []*lockfile.Graph{g}, After: g})
			if problems = append(problems, Mismatches(g, file)...); len(changes)+len(problems) > 0 {
				t.Errorf("%s: got %+v and %+v", file, changes, problems)
			}
			if family, _, _ := strings.Cut(filepath.Base(filepath.Dir(file)), "-"); strings.Contains(file, "generated") {
				families[family] = append(families[family], g)
			}
		}
	}
	pairs := 0
	for _, family := range families {
		for _, before := range family {
			for _, after := range family {
				pairs++
				input := Input{Before: []*lockfile.Graph{before}, After: after}
				_, problems := Compare(input)
				input.KnownHosts = func() Hosts { return Hosts{"registry.example.com": true} }
				changes, _ := Compare(input)
				// Managers differ in the optional packages that they lock, and those have scripts.
				changes = slices.DeleteFunc(changes, func(c facts.Change) bool {
					return len(c.From) == 0 && slices.Equal(c.Flags, []facts.ChangeFlag{facts.InstallScript})
				})
				if got := alarms(changes, problems); got != "" {
					t.Errorf("%s to %s: got %s", before.Path, after.Path, got)
				}
			}
		}
	}
	if pairs < 100 {
		t.Errorf("only %d pairs were compared", pairs)
	}
}

// Ten times the versions of one package, all replaced, must take about ten times as long.
func BenchmarkCompare(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		var sides [2][]pkg
		for side := range sides {
			for i := range count {
				parent := fmt.Sprintf("p%d", i)
				sides[side] = append(sides[side], pkg{id: fmt.Sprintf("%s@1.0.%d", parent, side), needs: []string{"a"}},
					pkg{id: fmt.Sprintf("a@%d.0.%d", side, i), as: parent + "/node_modules/a", nested: true})
			}
		}
		input := Input{Before: []*lockfile.Graph{read(b, npmLock(sides[0]...))}, After: read(b, npmLock(sides[1]...))}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Compare(input)
			}
		})
	}
}
