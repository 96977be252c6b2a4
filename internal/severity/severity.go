// Package severity holds the one order of severities, for sorting, counting and
// thresholds.
package severity

import (
	"cmp"
	"slices"
)

// WorstFirst lists the severities. An unknown one could be anything, so it
// stands above low.
var WorstFirst = [...]string{"critical", "high", "medium", "unknown", "low"}

// Compare is negative when a is worse than b. Any other word counts as unknown.
func Compare(a, b string) int {
	return cmp.Compare(rank(a), rank(b))
}

// Reaches reports whether s is as bad as threshold, or may be: an unknown
// severity reaches every threshold.
func Reaches(s, threshold string) bool {
	return Compare(s, "unknown") == 0 || Compare(s, threshold) <= 0
}

// IsBelow reports whether a is known to be less severe than b.
func IsBelow(a, b string) bool {
	return Compare(a, b) > 0 && Compare(a, "unknown") != 0 && Compare(b, "unknown") != 0
}

func rank(s string) int {
	if i := slices.Index(WorstFirst[:], s); i >= 0 {
		return i
	}
	return rank("unknown")
}
