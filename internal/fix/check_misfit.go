package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// misfits is the failure of an attempt whose result breaks lines: the departures that do, by the need that they serve.
type misfits map[manager.PackageID][]departure

func (misfits) Error() string { return "some upgrades would break the project" }

// ruledOut is what the fit check has learnt about one need. Another need may well take the same versions.
type ruledOut struct {
	// why tells of the first break, which is that of the best upgrade.
	why *refusal.Refusal
	// versions are those for the solver to pass over.
	versions map[manager.PackageID]error
}

// covers reports whether a version is taken to break as the departure does: it is on the same new major line, or later.
func (d departure) covers(version string) bool {
	isSameLine := !upgrade.IsMajor(version, d.move.To) && upgrade.IsMajor(d.move.From.Version, d.move.To)
	return isSameLine || !isBelow(version, d.move.To)
}

// misfits returns the needs that ask for a version which breaks, or nil. One that asks for less is not to blame.
func (a *attempt) misfits() error {
	found := misfits{}
	for _, d := range a.departures {
		if d.Verdict != fit.Breaks {
			continue
		}
		causes := slices.DeleteFunc(slices.Clone(a.needs), func(n need) bool {
			return !slices.ContainsFunc(a.movesOf(n), func(m manager.Move) bool { return m.Edge() == d.move.Edge() && d.covers(m.To) })
		})
		if len(causes) == 0 {
			causes = a.needs
		}
		for _, n := range causes {
			found[n.PackageID] = append(found[n.PackageID], d)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

// ruleOut has the next pass look for a lower version for a need whose upgrade breaks.
func (a *attempt) ruleOut(ctx context.Context, n need, broken []departure, why *refusal.Refusal) {
	a.options.progress("Leaving out %s: %v", n, why)
	if a.unfit[n.PackageID].why == nil {
		a.unfit[n.PackageID] = ruledOut{why, map[manager.PackageID]error{}}
	}
	out := a.unfit[n.PackageID]
	known := len(out.versions)
	for _, d := range broken {
		published, _ := a.registry.Versions(ctx, d.change.Name) // The solver has asked already.
		for _, v := range published {
			if d.covers(v.String()) {
				out.versions[manager.PackageID{Name: d.change.Name, Version: v.String()}] = why
			}
		}
	}
	a.refusals[n.PackageID] = why
	if len(out.versions) == known {
		a.giveUp([]need{n}, why) // The solver would come to the same plan.
	}
}

func (a *attempt) wouldBreak(n need, broken []departure) *refusal.Refusal {
	var breaks []fit.Break
	for _, d := range broken {
		breaks = withBreaks(breaks, d.Breaks)
	}
	change, first := broken[0].change, breaks[0]
	culprit := change.To
	if change.Name != n.Name {
		culprit = change.Name + " " + change.To
	}
	victim, next := "this project", "Pass --allow-breaking, and change the lines that it lists."
	if dependent := a.packageAt(first.Path, change); dependent != "" {
		victim, next = dependent, "Upgrade or replace "+dependent+", or pass --allow-breaking if that code never runs."
	}
	why := refusal.New(refusal.WouldBreak, next, "%s would break %s. %s:%d %s.", culprit, victim, first.Path, first.Line, first.Reason)
	why.Breaks = breaks
	return why
}

// packageAt names the installed package that has a file, or returns "" for the project's own.
func (a *attempt) packageAt(file string, c fit.Change) string {
	_, rest, isInstalled := strings.Cut(file[max(0, strings.LastIndex(file, modulesFolder+"/")):], modulesFolder+"/")
	if !isInstalled {
		return ""
	}
	name := resolve.PackageIn(rest)
	for _, d := range a.state.edgesTo(manager.PackageID{Name: c.Name, Version: c.To}) {
		if dependent := a.state.idAt(d.From); dependent.Name == name {
			return dependent.String()
		}
	}
	return name
}

// explainMisfits gives a need for which no lower version served the reason that rules out the best.
func (s *session) explainMisfits() {
	for id, out := range s.unfit {
		if !refusal.Is(s.refusals[id], refusal.Registry) && !refusal.Is(s.refusals[id], refusal.VerifyFailed) {
			s.refusals[id] = out.why
		}
	}
}
