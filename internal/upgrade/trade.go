package upgrade

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/severity"
)

// Rule says where an installed version may move. A scan, fscan fix and the gate share it.
//
// A safe version brings no advisory that the installed one lacks. A trade brings some, and
// has to be worth it against the best that can be had safely.
type Rule struct {
	installed string
	// safe is the best safe target, or "".
	safe  string
	known []advisories.Advisory
}

// RuleFor returns the rule for a version of the package that has these advisories.
func RuleFor(installed string, known []advisories.Advisory) Rule {
	return RuleUpTo("", installed, known)
}

// RuleUpTo is RuleFor where the registry's latest release is known. A fix beyond it cannot be had, so it rules out no trade.
func RuleUpTo(latest, installed string, known []advisories.Advisory) Rule {
	r := Rule{installed: installed, known: known}
	r.safe = bestFix(installed, known, func(fix string) bool { return r.isSafe(fix) && (latest == "" || semver.Order(fix, latest) <= 0) })
	return r
}

// Allows reports whether a version is safe, or a trade.
func (r Rule) Allows(version string) bool { return r.isSafe(version) || r.isTrade(version) }

func (r Rule) isSafe(version string) bool { return Obstacle(r.installed, version, r.known) == nil }

// isTrade leaves out what a safe target clears, since that can be had for nothing.
func (r Rule) isTrade(version string) bool {
	from := cmp.Or(r.safe, r.installed)
	if r.isSafe(version) || semver.Order(version, from) <= 0 || IsMalware(version, r.known) {
		return false
	}
	cleared := slices.DeleteFunc(slices.Clone(r.known), func(a advisories.Advisory) bool { return !a.Affects(from) || mayAffect(&a, version) })
	brought := Brings(from, version, r.known)
	for _, a := range brought {
		isWorse := func(other advisories.Advisory) bool {
			return severity.IsBelow(string(a.Severity), string(other.Severity))
		}
		// A range that cannot be read would leave every later scan incomplete.
		if a.Malware || a.Exploited || !a.Affects(version) || !slices.ContainsFunc(cleared, isWorse) {
			return false
		}
	}
	return len(cleared) > len(brought)
}

// bestTrade returns the lowest trade that leaves the fewest advisories, or "".
func (r Rule) bestTrade() string { return bestFix(cmp.Or(r.safe, r.installed), r.known, r.isTrade) }

// Brings returns the advisories that may affect version and that the installed one lacks, worst first.
func Brings(installed, version string, known []advisories.Advisory) (brought []advisories.Advisory) {
	for i := range known {
		if a := &known[i]; a.Affects(version) && !a.Affects(installed) || a.Undecided(version) && !mayAffect(a, installed) {
			brought = append(brought, *a)
		}
	}
	slices.SortStableFunc(brought, func(a, b advisories.Advisory) int { return severity.Compare(string(a.Severity), string(b.Severity)) })
	return brought
}
