package fix

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/lockfile"
)

func solverOf(declared, published string, format lockfile.Format) *solver {
	return (&familyRegistry{lines: strings.Split(published, ",")}).solverFor(declared, format)
}

func TestAnEditIsToldThoughALaterRoundMovedWithinIt(t *testing.T) {
	n := need{PackageID: manager.PackageID{Name: "leaf", Version: "1.0.0"}}
	declared := &edit.Field{File: "package.json", Path: []string{"dependencies", "top"}}
	moves := []manager.Move{
		{From: manager.PackageID{Name: "top", Version: "1.0.0"}, To: "2.0.0", Declared: declared, Spec: "^1.0.0", NewSpec: "^2.0.0"},
		{From: manager.PackageID{Name: "top", Version: "2.0.0"}, To: "2.1.0", Declared: declared, Spec: "^2.0.0", NewSpec: "^2.0.0"},
	}
	a := &attempt{
		session: &session{current: solverOf("top", "top 1.0.0 leaf=^1.0.0,leaf 1.0.0", lockfile.NPM).state},
		state:   solverOf("top", "top 2.1.0", lockfile.NPM).state,
		plans:   map[manager.PackageID]plan{n.PackageID: {moves: moves[:1], followUps: moves[1:]}},
		moves:   moves,
	}
	if edits := a.step(n).Edits; len(edits) != 1 || edits[0].From != "^1.0.0" || edits[0].To != "^2.0.0" {
		t.Errorf("got %+v", edits)
	}
}

func TestTheAdviceForAnUnmetPeerNamesEveryFlag(t *testing.T) {
	for format, want := range map[lockfile.Format]string{lockfile.NPM: "--allow-breaking --overrides.", lockfile.PNPM: "--allow-breaking."} {
		s := solverOf("dom view", "dom 1.0.0 peer:view=^1.0.0,view 1.0.0", format)
		b := bond{dependent: s.idAt(1), host: s.idAt(2), alias: "view"}
		if next := s.wouldBreak(b, b).Next; !strings.HasSuffix(next, want) {
			t.Errorf("%s: %s", format, next)
		}
	}
}

func TestEachDoubtIsToldOnce(t *testing.T) {
	var doubts []departure
	for _, pair := range [][2]string{{"a", "unused"}, {"b", "unused"}, {"c", "uses 'c'"}, {"own", "passed on"}} {
		doubts = append(doubts, departure{change: fit.Change{Name: pair[0]}, Result: fit.Result{Reason: pair[1]}})
	}
	if got := joinDoubts(doubts, "own"); got != "for a and b, unused; uses 'c'; passed on" {
		t.Error(got)
	}
}

func TestNoOverrideIsWrittenUnderAParentThatGoes(t *testing.T) {
	id := func(name string) manager.PackageID { return manager.PackageID{Name: name, Version: "1.0.0"} }
	forced := func(parent, name string) manager.Move {
		return manager.Move{Parent: id(parent), From: id(name), To: "2.0.0", Forced: true}
	}
	outcomes := []outcome{
		{plan: plan{moves: []manager.Move{forced("mid", "leaf"), forced("other", "leaf")}}},
		{plan: plan{moves: []manager.Move{forced("top", "mid")}}},
	}
	deferOverrides(outcomes)
	if leaf := outcomes[0].moves; len(leaf) != 1 || leaf[0].Parent != id("other") || len(outcomes[1].moves) != 1 {
		t.Errorf("got %+v", outcomes)
	}
}

func TestJoinedStepsHaveTheWorseFit(t *testing.T) {
	rising := []fit.Result{withinRanges(), {Verdict: fit.Checked}, {Verdict: fit.Unchecked, Reason: "handed on"}, {Verdict: fit.Breaks}}
	for i, first := range rising {
		for j, second := range rising {
			got, want := joinSteps(Step{Method: Direct, Result: first}, Step{Method: Direct, Result: second}), rising[max(i, j)]
			if got.Verdict != want.Verdict || got.Reason != want.Reason {
				t.Errorf("%v, then %v: got %v", first, second, got.Result)
			}
		}
	}
}
