package manager

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// gathering knows every package but "private".
type gathering struct {
	lockedRegistry
	runs int
}

func (g *gathering) ViewMany(_ context.Context, questions []PackageID) map[PackageID][]Release {
	g.runs++
	answers := map[PackageID][]Release{}
	for _, q := range questions {
		if q.Name != "private" {
			answers[q] = []Release{{Version: "1.0.0"}, {Version: "1.0.1"}}
		}
	}
	return answers
}

func TestQuestionsShareARun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &gathering{}
		r := NewRegistry(m)
		r.Prefetch(t.Context(), []string{"a", "@s/b", "private", "../c"})
		if release, err := r.Release(t.Context(), PackageID{"@s/b", "1.0.1"}); release == nil || !r.IsComplete("a") {
			t.Errorf("got %v, %v", release, err)
		}
		if _, err := r.Versions(t.Context(), "private"); !refusal.Is(err, refusal.Registry) || m.runs != 1 || m.questions != 1 {
			t.Errorf("%d runs and %d single questions gave %v", m.runs, m.questions, err)
		}
	})
}

// oneByOne describes only the versions that are named, as Yarn Berry does.
type oneByOne struct{ gathering }

func (o *oneByOne) ViewMany(_ context.Context, questions []PackageID) map[PackageID][]Release {
	o.runs++
	answers := map[PackageID][]Release{}
	for _, q := range questions {
		answers[q] = []Release{{Version: q.Version, Versions: loose[[]string]{[]string{"1.0.0", "1.0.1", "1.0.2", "2.0.0"}}}}
	}
	return answers
}

func TestASearchLearnsOfNearbyVersions(t *testing.T) {
	m := &oneByOne{}
	r := NewRegistry(m)
	for _, version := range []string{"1.0.0", "1.0.2", "2.0.0", "1.0.1"} {
		if release, err := r.Release(t.Context(), PackageID{"a", version}); release == nil || release.Version != version || m.runs > 2 {
			t.Errorf("%s: got %v, %v after %d runs", version, release, err, m.runs)
		}
	}
}

func TestCachesOfEveryForm(t *testing.T) {
	const one, two = `{"version":"1.0.0","engines":["node"]}`, `{"version":"2.0.0","peerDependenciesMeta":{"p":{"optional":true},"q":1}}`
	const whole = `{"name":"a","versions":{"1.0.0":` + one + `,"2.0.0":` + two + `}}`
	const indexed = "pnpm-meta-v1 2 58\n" + `{}{"name":"a","versions":[["1.0.0",0,38],["2.0.0",38,72]]}` + one
	const both = "1.0.0:false 2.0.0:true"
	for i, c := range []struct{ file, other, want string }{
		{whole, "", both},
		{`{"etag":"x"}` + "\n" + whole, "not JSON", both},
		{indexed + two, "", both},
		{indexed, "", ""},
		{whole[:len(whole)-1], "", ""},
		{strings.Replace(indexed, "v1", "v2", 1) + two, "", ""},
		{`{"name":"a","versions":{}}`, "", ""},
		{whole, whole, ""},
	} {
		question := PackageID{Name: "a"}
		var got []string
		for _, r := range answersIn(writeTree(t, map[string]string{"a": c.file, "b": c.other}), []PackageID{question})[question] {
			got = append(got, fmt.Sprint(r.Version, ":", r.IsOptionalPeer("p")))
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("case %d: got %v", i, got)
		}
	}
}

func TestNPMAsksWhereYarnWould(t *testing.T) {
	for _, c := range []struct{ own, npm, want string }{
		{`"registry":"y"`, ``, "--@s:registry=y --registry=y"},
		{`"registry":"y","@s:registry":"s","proxy":"p"`, `"registry":"n","strict-ssl":true`, "--@s:registry=s --proxy=p --registry=n"},
		{`"registry":"y","--registry":"flag"`, ``, ""},
		{`"registry":"https://me:password@registry.example.com"`, ``, ""},
	} {
		var flags []string
		out := fmt.Appendf(nil, `{"type":"inspect","data":{%s}}`+"\n"+`{"type":"inspect","data":{%s}}`, c.own, c.npm)
		if config := decodeYarnConfig(out); config != nil {
			flags, _ = config.flagsFor([]PackageID{{Name: "a"}, {Name: "@s/a"}})
		}
		if slices.Sort(flags); strings.Join(flags, " ") != c.want {
			t.Errorf("%s: got %v", c.own, flags)
		}
	}
}

func TestNamedRegistriesOfEveryOrigin(t *testing.T) {
	const config = "[WARN] Old\n" + `{"namedRegistries":{"old":"o"},"registries":{"@s":"s","w":{"prefix":"work"},"own":{"prefix":"gh"}}}`
	for name, want := range map[string]string{"old": "o", "work": "w", "gh": "own", "npmjs": builtInRegistries["npmjs"], "unknown": ""} {
		if got := namedAddress([]byte(config), name); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAFileOfVariablesGivesOnlyWhatIsAskedFor(t *testing.T) {
	home := writeTree(t, map[string]string{project.BerrySettings: "npmAuthToken: ${OWN}\nnpmRegistryServer: ${SERVER}\n"})
	box := boxWith(t, "yarn-berry", project.BerrySettings, "npmAuthToken: ${TOKEN}")
	box.projectDir = writeTree(t, map[string]string{
		".env.yarn": "OWN=o\r\nSERVER=s\nNODE_OPTIONS=n\nYARN_YARN_PATH=y\n", "secrets": "export TOKEN = \"t#\" # Mine.\n",
	})
	box.settings = map[string][]byte{box.original(project.BerrySettings): []byte("injectEnvironmentFiles: [\"secrets?\"]\n")}
	for passed, want := range map[string]string{"": "[OWN=o TOKEN=] [TOKEN]", "TOKEN": "[OWN=o TOKEN=t#] []"} {
		kept, withheld, err := Environment{"HOME": home}.ForManager(box, []string{passed})
		if got := fmt.Sprint(kept.list()[1:], withheld); got != want {
			t.Errorf("passing %q: got %s, %v", passed, got, err)
		}
	}
}

func TestBerryKeepsItsCompression(t *testing.T) {
	for key, want := range map[string]string{"  cacheKey: 10c0\n": "0", "  cacheKey: 8\n": "mixed", "": ""} {
		if got := berryCompression([]byte("__metadata:\n" + key)); got != want {
			t.Errorf("%q: got %q", key, got)
		}
	}
}
