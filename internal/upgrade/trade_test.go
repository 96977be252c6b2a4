package upgrade

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/render/advice"
	"github.com/fscan-dev/fscan/lockfile"
)

func rated(severity advisories.Severity, a advisories.Advisory) advisories.Advisory {
	a.Severity = severity
	return a
}

// withPrice has two flaws that 1.2.0 fixes, and others.
func withPrice(others ...advisories.Advisory) []advisories.Advisory {
	return append(known(rated(advisories.High, fixed("A", "", "1.2.0")), rated(advisories.Low, fixed("B", "", "1.2.0"))), others...)
}

func TestAFixThatIsNotPublishedRulesOutNoTrade(t *testing.T) {
	all := withPrice(rated(advisories.Medium, fixed("P", "1.1.0", "1.2.1")))
	for latest, want := range map[string]bool{"1.2.0": true, "1.2.1": false, "1.3.0": false, "": false} {
		if got := RuleUpTo(latest, "1.0.0", all).Allows("1.2.0"); got != want {
			t.Errorf("with %q as the latest release, the trade is allowed: %t", latest, got)
		}
	}
}

func TestTrade(t *testing.T) {
	price := rated(advisories.Medium, fixed("P", "1.1.0", ""))
	exploited := price
	exploited.Exploited = true
	malware := advisories.Advisory{ID: "MAL", Malware: true, Severity: advisories.Low, Versions: []string{"1.2.0"}}
	unreadable := advisories.Advisory{ID: "U", Severity: advisories.Low, Unreadable: []advisories.Unreadable{{Text: "some"}}}
	for name, c := range map[string]struct {
		known []advisories.Advisory
		to    string
	}{
		"more and worse":            {withPrice(price), "1.2.0"},
		"beside an unreadable one":  {withPrice(price, unreadable), "1.2.0"},
		"as many":                   {withPrice(price, rated(advisories.Low, fixed("Q", "1.1.0", ""))), ""},
		"as severe":                 {withPrice(rated(advisories.High, price)), ""},
		"of unknown severity":       {withPrice(rated(advisories.Unknown, price)), ""},
		"for ones of unknown":       {known(fixed("A", "", "1.2.0"), fixed("B", "", "1.2.0"), rated(advisories.Low, price)), ""},
		"exploited":                 {withPrice(exploited), ""},
		"malware":                   {withPrice(malware), ""},
		"a safe version further on": {withPrice(rated(advisories.Medium, fixed("P", "1.1.0", "3.0.0"))), "3.0.0"},
	} {
		if to, _ := Target("1.0.0", c.known); to != c.to {
			t.Errorf("%s: got %q, want %q", name, to, c.to)
		}
	}
}

func TestASafeTargetTellsOfTheTradeBeyondIt(t *testing.T) {
	all := withPrice(rated(advisories.Medium, fixed("P", "1.1.0", "")), rated(advisories.Low, fixed("C", "", "1.0.1")))
	step := planLeaf(sample(lockfile.NPM, edge{trial, "leaf", "^1.0.0", lockfile.Regular}), all...)
	if step.To != "1.0.1" || len(step.Brings) > 0 || step.Command != fixLeaf || !RuleFor("1.0.0", all).Allows("1.2.0") {
		t.Errorf("got %+v", step)
	}
	for _, text := range []string{noteOf(step), advice.Words(step.Advice(all[0])...)} {
		if !strings.Contains(text, "a trade to 1.2.0") || !strings.Contains(text, "P (medium)") {
			t.Errorf("got %q", text)
		}
	}
}

func TestPeersAreLeftToFix(t *testing.T) {
	declared := edge{trial, "leaf", "1.0.0", lockfile.Regular}
	npm, berry, asPeer, yarn := sample(lockfile.NPM, declared), sample(lockfile.Berry, declared), sample(lockfile.Berry, declared),
		sample(lockfile.Yarn, declared)
	npm.Packages[leaf].Dependencies = []lockfile.Dependency{{Name: "mid", Spec: "^2.0.0", Kind: lockfile.Peer, To: mid}}
	berry.Packages[leaf].UnlinkedPeers = []string{"mid"}
	asPeer.Packages[mid].UnlinkedPeers = []string{"leaf"}
	installed := fstest.MapFS{"node_modules/leaf/package.json": {Data: []byte(`{"peerDependencies": {"mid": "2"}}`)}}
	for _, g := range []*lockfile.Graph{npm, berry, asPeer, yarn} {
		step := Plan(installed, g, []Need{{Name: "leaf", Version: "1.0.0", Known: known(fixed("A", "", "1.1.0"))}})[0]
		if step.Command != fixLeaf || !strings.Contains(noteOf(step), " mid") {
			t.Errorf("%s: got %q: %s", g.Format, step.Command, noteOf(step))
		}
	}
}

// The model has the versions 1.0.0 to 1.9.0, and works on their minor numbers.
type modelFlaw struct {
	from, to, rank int
	isBarred       bool
}

const modelVersions = 10

var modelSeverities = []advisories.Severity{advisories.Unknown, advisories.Low, advisories.Medium, advisories.High, advisories.Critical}

func modelVersion(minor int) string { return fmt.Sprintf("1.%d.0", minor) }

func randomFlaws(random *rand.Rand) (flaws []modelFlaw, all []advisories.Advisory) {
	for i := range 2 + random.IntN(7) {
		f := modelFlaw{from: random.IntN(2) * random.IntN(modelVersions), rank: random.IntN(len(modelSeverities)), isBarred: random.IntN(10) == 0}
		f.to = f.from + 1 + random.IntN(modelVersions-f.from)
		a := fixed(fmt.Sprint(i), modelVersion(f.from), modelVersion(f.to))
		if f.to == modelVersions {
			a = fixed(a.ID, modelVersion(f.from), "")
		}
		a.Exploited = f.isBarred
		flaws, all = append(flaws, f), append(all, rated(modelSeverities[f.rank], a))
	}
	return flaws, all
}

// judgeMove says of a move whether it brings nothing, and whether it is worth what it brings.
func judgeMove(flaws []modelFlaw, from, to int) (isSafe, isWorthIt bool) {
	var cleared, brought, worstCleared, worstBrought int
	isBarred := false
	for _, f := range flaws {
		switch had, has := f.from <= from && from < f.to, f.from <= to && to < f.to; {
		case had && !has:
			cleared, worstCleared = cleared+1, max(worstCleared, f.rank)
		case has && !had:
			brought, worstBrought = brought+1, max(worstBrought, f.rank)
			isBarred = isBarred || f.isBarred || f.rank == 0
		}
	}
	return brought == 0, cleared > brought && (brought == 0 || worstBrought < worstCleared) && !isBarred
}

func TestEveryTargetKeepsTheRule(t *testing.T) {
	random, trades := rand.New(rand.NewPCG(22, 1)), 0
	for range 4000 {
		flaws, all := randomFlaws(random)
		rule, at := RuleFor("1.0.0", all), 0
		for hop := 0; ; hop++ {
			var safe, worthIt []int
			for _, f := range flaws {
				if f.to <= at || f.to == modelVersions {
					continue
				}
				switch isSafe, isWorthIt := judgeMove(flaws, at, f.to); {
				case isSafe && isWorthIt:
					safe = append(safe, f.to)
				case isWorthIt:
					worthIt = append(worthIt, f.to)
				}
			}
			want := safe
			if len(safe) == 0 {
				want = worthIt
			}
			to, _ := Target(modelVersion(at), all)
			if to == "" && len(want) == 0 {
				break
			}
			i := slices.IndexFunc(want, func(minor int) bool { return modelVersion(minor) == to })
			// A safe target and then a trade is the longest way, and the gate accepts it as one move.
			if i < 0 || hop > 1 || hop == 1 && len(safe) > 0 || !rule.Allows(to) {
				t.Fatalf("%+v: step %d goes from %d to %q, want one of %v", flaws, hop, at, to, want)
			}
			if at = want[i]; len(safe) == 0 {
				trades++
			}
		}
		for minor := 1; minor < modelVersions; minor++ {
			if isSafe, isWorthIt := judgeMove(flaws, 0, minor); rule.Allows(modelVersion(minor)) && !isSafe && !isWorthIt {
				t.Fatalf("%+v: the rule allows %d", flaws, minor)
			}
		}
	}
	if trades < 100 {
		t.Errorf("only %d cases were trades", trades)
	}
}

// withLeaves is a project in which each user, given as "name@version=leaf's version", has its own copy of leaf.
func withLeaves(users ...string) *lockfile.Graph {
	g := &lockfile.Graph{Roots: []int{0}, Packages: []lockfile.Package{{Name: "app", Dir: ".", Source: lockfile.Workspace}}}
	for _, text := range users {
		id, leafVersion, _ := strings.Cut(text, "=")
		name, version, _ := strings.Cut(id, "@")
		needs := []lockfile.Dependency{{Name: "leaf", To: len(g.Packages) + 1}}
		g.Packages = append(g.Packages,
			lockfile.Package{Name: name, Version: version, Source: lockfile.Registry, Dependencies: needs},
			lockfile.Package{Name: "leaf", Version: leafVersion, Source: lockfile.Registry})
	}
	return g
}

func TestTradedFrom(t *testing.T) {
	all := known(rated(advisories.High, fixed("A", "1.0.0", "1.1.0")), rated(advisories.Low, fixed("B", "1.0.0", "1.1.0")),
		rated(advisories.Medium, fixed("P", "1.1.0", "")))
	for name, c := range map[string]struct{ before, after, from string }{
		"a move":                  {"a@1=1.0.0", "a@1=1.2.0", "1.0.0"},
		"with its parent":         {"a@1=1.0.0", "a@2=1.2.0", "1.0.0"},
		"beside a clean copy":     {"a@1=1.0.0 a@2=0.9.0", "a@1=1.2.0 a@2=0.9.0", "1.0.0"},
		"the clean copy too":      {"a@1=1.0.0 b@1=0.9.0", "a@1=1.2.0 b@1=1.2.0", ""},
		"the old version stays":   {"a@1=1.0.0 b@1=1.0.0", "a@1=1.2.0 b@1=1.0.0", ""},
		"another user's new copy": {"a@1=1.0.0", "b@1=1.2.0", ""},
		"a further copy":          {"a@1=1.0.0", "a@1=1.2.0 b@1=1.2.0", ""},
	} {
		before, after := withLeaves(strings.Fields(c.before)...), withLeaves(strings.Fields(c.after)...)
		if got := strings.Join(TradedFrom([]*lockfile.Graph{before}, after, "leaf", "1.2.0", "", all), " "); got != c.from {
			t.Errorf("%s: got %q, want %q", name, got, c.from)
		}
	}
}
