package fix

import (
	"testing"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
)

func declaredMove(from, to, spec, newSpec string) manager.Move {
	declared := &edit.Field{File: "package.json", Path: []string{"dependencies", "leaf"}}
	return manager.Move{From: manager.PackageID{Name: "leaf", Version: from}, To: to, Declared: declared, Spec: spec, NewSpec: newSpec}
}

func TestAMoveWithinARaisedRangeDoesNotHideTheRaise(t *testing.T) {
	moves := wholeMoves([]manager.Move{
		declaredMove("1.0.0", "2.0.0", "^1.0.0", "^2.0.0"), declaredMove("2.0.0", "2.1.0", "^2.0.0", "^2.0.0"),
	})
	if len(moves) != 1 || !isDeparture(moves[0]) || moves[0].From.Version != "1.0.0" || moves[0].To != "2.1.0" {
		t.Errorf("got %+v", moves)
	}
}

func TestWhichVersionsABreakRulesOut(t *testing.T) {
	for _, c := range []struct {
		broken, version string
		want            bool
	}{
		{"3.2.0", "3.0.0", true}, {"3.2.0", "4.0.0", true}, {"3.2.0", "2.9.0", false},
		{"1.2.0", "1.3.0", true}, {"1.2.0", "1.1.0", false},
	} {
		if got := (departure{move: declaredMove("1.0.0", c.broken, "1.0.0", c.broken)}).covers(c.version); got != c.want {
			t.Errorf("a break in %s rules out %s: got %t", c.broken, c.version, got)
		}
	}
}
