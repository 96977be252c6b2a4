package fix

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/lockfile"
)

func TestProof(t *testing.T) {
	// at is the chain with other versions, and findings given as "index advisory".
	at := func(versions string, findings ...string) *state {
		g, _ := chain("top=*", "mid=*", "leaf=*")
		for i, version := range strings.Fields(versions) {
			g.Packages[i+1].Version = version
		}
		s := newState(nil, g)
		for _, f := range findings {
			p, id := g.Packages[f[0]-'0'], f[2:]
			s.findings = append(s.findings, facts.Finding{
				Package: facts.Package{Name: p.Name, Version: p.Version}, Advisory: facts.Advisory{ID: id, Malware: id == "MAL"},
			})
		}
		return s
	}
	before, moves := at("", "2 A", "2 B"), []manager.Move{{From: manager.PackageID{Name: "mid", Version: "1.0.0"}}}
	incomplete := at("1.0.0 1.0.1")
	incomplete.problems = []facts.Notice{{Message: "an entry is missing"}}
	emptied := at("1.0.0 1.0.1")
	emptied.graph.Packages[0].Dependencies = nil
	for name, c := range map[string]struct {
		before, after *state
		code          string
		fixed         []string
	}{
		"all gone":          {before, at("1.0.0 1.0.1 2.0.0"), "", []string{"A", "B"}},
		"one carried along": {before, at("1.0.0 1.0.1", "2 B"), "", []string{"A"}},
		"both carried":      {before, at("1.0.0 1.0.1", "2 A", "2 B"), "", nil},
		"a new one":         {before, at("1.0.0 1.0.1 1.0.1", "3 C"), refusal.NewFinding, []string{"A", "B"}},
		"something else":    {before, at("1.1.0 1.0.1"), refusal.Unrelated, []string{"A", "B"}},
		"incomplete":        {before, incomplete, refusal.NewFinding, []string{"A", "B"}},
		"emptied":           {before, emptied, refusal.ManagerFailed, []string{"A", "B"}},
		"malware moved":     {at("", "2 A", "3 MAL"), at("1.0.0 1.0.1 1.0.1"), refusal.Malware, []string{"A", "MAL"}},
	} {
		code := ""
		if found := harms(c.before, c.after, moves); len(found) > 0 {
			code = found[0].Code
		}
		var fixed []string
		for _, f := range fixedFindings(c.before, c.after) {
			fixed = append(fixed, f.Advisory.ID)
		}
		if code != c.code || !slices.Equal(fixed, c.fixed) {
			t.Errorf("%s: got %q %v, want %q %v", name, code, fixed, c.code, c.fixed)
		}
	}
}

// tree reads lines of "name@version dependency@version …". The first is the project.
func tree(text string, flawed ...string) *state {
	g, index := &lockfile.Graph{Roots: []int{0}}, map[string]int{}
	lines := strings.Split(text, ",")
	for i, line := range lines {
		name, version, _ := strings.Cut(strings.Fields(line)[0], "@")
		index[name+"@"+version] = i
		g.Packages = append(g.Packages, lockfile.Package{Name: name, Version: version, Source: lockfile.Registry})
	}
	for i, line := range lines {
		for _, id := range strings.Fields(line)[1:] {
			g.Packages[i].Dependencies = append(g.Packages[i].Dependencies, lockfile.Dependency{To: index[id]})
		}
	}
	s := newState(nil, g)
	for _, id := range flawed {
		name, version, _ := strings.Cut(id, "@")
		s.findings = append(s.findings, facts.Finding{Package: facts.Package{Name: name, Version: version}})
	}
	return s
}

func TestDeduplicationIsNoUnrelatedChange(t *testing.T) {
	before := tree("app@0 match@1 watch@1, match@1, watch@1 pico@1, pico@1 tiny@1, tiny@1")
	moves := []manager.Move{{From: manager.PackageID{Name: "match", Version: "1"}, To: "2"}}
	for after, want := range map[string]string{
		"app@0 match@2 watch@1, match@2 pico@2, watch@1 pico@2, pico@2": "[]",
		"app@0 match@2 watch@1, match@2, watch@1 pico@2, pico@2":        "[pico@1 tiny@1]",
		"app@0 match@2 watch@1, match@2, watch@1":                       "[pico@1 tiny@1]",
	} {
		if got := fmt.Sprint(unrelatedChanges(before, tree(after), moves)); got != want {
			t.Errorf("%s: got %s, want %s", after, got, want)
		}
	}
}

func TestAFailedProofNamesItsCause(t *testing.T) {
	before := tree("app@0 top@1.0.0 a@1.0.0 b@1.0.0, top@1.0.0 a@1.0.0, a@1.0.0, b@1.0.0", "top@1.0.0", "a@1.0.0", "b@1.0.0")
	// top has a below it too, and is not to blame for what a brings.
	after := tree("app@0 top@1.1.0 a@1.1.0 b@1.0.0, top@1.1.0 a@1.1.0, a@1.1.0 new@1.0.0, b@1.0.0, new@1.0.0 bad@1.0.0, bad@1.0.0", "bad@1.0.0")
	a := &attempt{session: &session{options: &Options{}, current: before, untouched: before}, state: after, needs: before.needs()}
	a.plans = map[manager.PackageID]plan{}
	for _, n := range a.needs {
		m := manager.Move{From: n.PackageID, To: "1.1.0"}
		a.plans[n.PackageID], a.moves = plan{to: m.To, moves: []manager.Move{m}}, append(a.moves, m)
	}
	failed, _ := errors.AsType[blame](a.prove())
	got := map[string]string{}
	for id, err := range failed {
		got[id.Name] = refusal.Of(err).Code
	}
	if want := map[string]string{"a": refusal.NewFinding, "b": refusal.NotMoved}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAMajorUpgradeOfTheManagersOwnIsSeen(t *testing.T) {
	graph := func(parent, leaf string) *lockfile.Graph {
		return &lockfile.Graph{Packages: []lockfile.Package{
			{Name: "mid", Version: parent, Dependencies: []lockfile.Dependency{{Name: "leaf", Spec: "latest", To: 1}}},
			{Name: "leaf", Version: leaf},
		}}
	}
	for _, c := range []struct{ parent, leaf, want string }{
		{"1.0.0", "2.0.0", "2.0.0"},
		{"1.0.0", "1.5.0", ""},
		{"1.1.0", "2.0.0", ""}, // The new parent vouches for it.
	} {
		if got := majorTaken(graph("1.0.0", "1.0.0"), graph(c.parent, c.leaf), manager.PackageID{Name: "leaf", Version: "1.0.0"}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnInstallMayDropWhatNothingNeeds(t *testing.T) {
	before := tree("app@0 a@1, a@1 peer@1, peer@1")
	for after, want := range map[string]bool{"app@0 a@1, a@1": true, "app@0 a@1, a@1 peer@2, peer@2": false, "app@0": false} {
		if got := onlyTidies(before, tree(after)); got != want {
			t.Errorf("%s: got %v", after, got)
		}
	}
}

func TestAFlawThatAParentHadIsNotNew(t *testing.T) {
	before := tree("app@0 vite@1 kit@1 top@1, vite@1 es@1, kit@1 es@1, top@1, es@1", "es@1")
	for after, want := range map[string]int{
		"app@0 vite@2 kit@1 top@1, vite@2 es@2, kit@1 es@1, top@1, es@1, es@2":      0,
		"app@0 vite@1 kit@1 top@2, vite@1 es@1, kit@1 es@1, top@2 es@2, es@1, es@2": 1,
	} {
		if got := newFindings(before, tree(after, "es@1", "es@2")); len(got) != want {
			t.Errorf("%s: got %v", after, got)
		}
	}
}
