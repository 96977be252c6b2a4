package upgrade

import (
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
)

// Obstacle returns the version that fixes an advisory which the step leaves, and the
// advisory that rules that version out. The latter is nil if there is none.
func (s Step) Obstacle(a advisories.Advisory) (fixedIn string, obstacle *advisories.Advisory) {
	if fixedIn = a.FixedIn(s.From); fixedIn == "" || s.Clears(a) || s.clearsOnward(a) {
		return "", nil
	}
	return fixedIn, Obstacle(s.From, fixedIn, s.known)
}

// Clears reports whether the step's target lacks a confirmed advisory of its package.
func (s Step) Clears(a advisories.Advisory) bool {
	return s.To != "" && !slices.Contains(s.Remaining, a.ID)
}

func (s Step) clearsOnward(a advisories.Advisory) bool {
	return s.onward != "" && !mayAffect(&a, s.onward)
}

// trade is the advice that names what a version brings.
func (s Step) trade(code facts.AdviceCode, version string) facts.Advice {
	advice := facts.Advice{Code: code, Package: s.Name, From: s.To, To: version}
	for _, a := range Brings(s.From, version, s.known) {
		advice.Brings = append(advice.Brings, facts.Advisory{ID: a.ID, Severity: string(a.Severity)})
	}
	return advice
}

// Advice says what to do about one advisory of the step's package.
func (s Step) Advice(a advisories.Advisory) []facts.Advice {
	advice := facts.Advice{Package: s.Name, To: s.To}
	replace := facts.Advice{Code: facts.AdviceReplace, Package: s.Name}
	everyVersion := slices.ContainsFunc(a.Ranges, func(r advisories.Range) bool { return r.From == "" && r.To == "" })
	fixedIn, obstacle := s.Obstacle(a)
	switch {
	case a.Unconfirmed:
		advice.Code = facts.AdviceUnconfirmed
	case a.Malware && s.Clears(a):
		advice.Code = facts.AdviceMalwareMove
	case a.Malware && everyVersion:
		advice.Code = facts.AdviceMalwareRemove
	case a.Malware:
		advice.Code = facts.AdviceMalwarePin
		advice.Command = listVersions(s.Name)
	case s.Clears(a) && s.malware:
		advice.Code = facts.AdviceMove
	case s.Clears(a):
		advice.Code = facts.AdviceUpgrade
	case s.clearsOnward(a):
		advice = s.trade(facts.AdviceClearedOnward, s.onward)
	case obstacle != nil:
		return []facts.Advice{WhyNoTarget(s.From, fixedIn, obstacle), replace}
	case fixedIn != "":
		advice = WhyNoTarget(s.From, fixedIn, nil)
	default:
		return []facts.Advice{{Code: facts.AdviceNoFix}, replace}
	}
	if len(s.Brings) > 0 && s.Clears(a) && !a.Unconfirmed {
		return []facts.Advice{advice, s.trade(facts.AdviceTrade, s.To)}
	}
	return []facts.Advice{advice}
}

// WhyNoTarget says why a version that fixes an advisory is no target. The obstacle may be nil.
func WhyNoTarget(installed, fixedIn string, obstacle *advisories.Advisory) facts.Advice {
	switch {
	case obstacle == nil:
		return facts.Advice{Code: facts.AdviceFixIsAffected, To: fixedIn}
	case obstacle.Malware:
		return facts.Advice{Code: facts.AdviceFixIsMalware, To: fixedIn, Advisory: obstacle.ID}
	}
	return facts.Advice{Code: facts.AdviceFixIsWorse, From: installed, To: fixedIn, Advisory: obstacle.ID, Severity: string(obstacle.Severity)}
}
