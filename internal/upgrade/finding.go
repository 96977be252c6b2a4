package upgrade

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
)

// Obstacle returns the version that fixes an advisory which the step leaves, and the
// advisory that rules that version out. The latter is nil if there is none.
func (s Step) Obstacle(a advisories.Advisory) (fixedIn string, obstacle *advisories.Advisory) {
	if fixedIn = a.FixedIn(s.From); fixedIn == "" || s.clears(a) {
		return "", nil
	}
	return fixedIn, Obstacle(s.From, fixedIn, s.known)
}

func (s Step) clears(a advisories.Advisory) bool {
	return s.To != "" && !slices.Contains(s.Remaining, a.ID)
}

// Advice says in a sentence or two what to do about one advisory of the step's package.
func (s Step) Advice(a advisories.Advisory) string {
	// Some worms wipe the disk when their token is revoked.
	const rotate = ". Isolate the machines that installed it, then rotate their secrets."
	replace := "Replace " + s.Name + ", or ignore the advisory with a reason."
	everyVersion := slices.ContainsFunc(a.Ranges, func(r advisories.Range) bool { return r.From == "" && r.To == "" })
	fixedIn, obstacle := s.Obstacle(a)
	switch {
	case a.Unconfirmed:
		return "No second source confirms this report yet. Read it before you act on it."
	case a.Malware && s.clears(a):
		return "This version is malware. Move " + s.Name + " to " + s.To + rotate
	case a.Malware && everyVersion:
		return "This package is malware. Remove " + s.Name + rotate
	case a.Malware:
		return "This version is malware. Remove " + s.Name + " or pin it to the nearest version that the advisory does not name" + rotate +
			" To list the versions, run: " + listVersions(s.Name)
	case s.clears(a) && s.malware:
		return "Move " + s.Name + " to " + s.To + "."
	case s.clears(a):
		return "Upgrade " + s.Name + " to " + s.To + "."
	case obstacle != nil:
		return DescribeObstacle(s.From, fixedIn, obstacle) + " " + replace
	case fixedIn != "":
		return "Fixed in " + fixedIn + ", but other advisories affect that version."
	}
	return "No fix is known. " + replace
}

// DescribeObstacle says why a version that fixes an advisory is no target.
func DescribeObstacle(installed, fixedIn string, obstacle *advisories.Advisory) string {
	if obstacle.Malware {
		return fmt.Sprintf("Fixed in %s, but that version is malware (%s).", fixedIn, obstacle.ID)
	}
	return fmt.Sprintf("Fixed in %s, but that version has %s (%s), which %s does not.", fixedIn, obstacle.ID, obstacle.Severity, installed)
}
