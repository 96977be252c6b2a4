package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/severity"
)

// SortFindings puts findings in the order of every format: malware, exploited
// flaws, flaws in use, those of unknown use, those that only the developer's own
// input reaches, those that only tools load, and those not in use. Within each
// come blocking findings, then the worse severity, then production packages.
// What the ref of Policy.Since had, and does not block, comes after all that is new.
func SortFindings(findings []Finding) {
	sorted := make([]Finding, len(findings))
	for i, f := range SortedBy(findings, compareFully) {
		sorted[i] = *f
	}
	copy(findings, sorted)
}

// SortedBy sorts pointers, since a Finding is slow to move.
func SortedBy(findings []Finding, compare func(a, b *Finding) int) []*Finding {
	pointers := make([]*Finding, len(findings))
	for i := range findings {
		pointers[i] = &findings[i]
	}
	slices.SortStableFunc(pointers, compare)
	return pointers
}

// Tier is the first key of the order, and a heading in the console.
type Tier int

const (
	TierMalware Tier = iota
	TierExploited
	TierInUse
	TierUnknownUse
	TierOwnInput
	TierTools
	TierNotInUse
	TierPreexisting
)

func (f *Finding) Tier() Tier {
	if IsPreexisting(*f) && !f.Advisory.Malware {
		return TierPreexisting
	}
	return f.TierIfNew()
}

func (f *Finding) TierIfNew() Tier {
	switch {
	case f.Advisory.Malware:
		return TierMalware
	case f.Advisory.Exploited:
		return TierExploited
	}
	return f.UsageTier()
}

// UsageTier is the tier that the usage evidence alone gives.
func (f *Finding) UsageTier() Tier {
	switch {
	case f.UsageStatus() == InUse && f.Usage.OwnInput:
		return TierOwnInput
	case f.UsageStatus() == InUse:
		return TierInUse
	case f.UsageStatus() == NotInUse:
		return TierNotInUse
	case OnlyToolsLoad(*f):
		return TierTools
	}
	return TierUnknownUse
}

// CompareUrgency is negative when a is to be dealt with before b.
func CompareUrgency(a, b *Finding) int {
	return cmp.Or(CompareClass(a, b), cmp.Compare(b.Advisory.EPSS, a.Advisory.EPSS), cmp.Compare(b.Advisory.Score, a.Advisory.Score))
}

// CompareClass is compareUrgency without the scores, so that like findings tie.
func CompareClass(a, b *Finding) int {
	return cmp.Or(
		cmp.Compare(a.Tier(), b.Tier()),
		cmp.Compare(a.TierIfNew(), b.TierIfNew()),
		TrueFirst(a.Blocking, b.Blocking),
		TrueFirst(!a.usedOnlyInTests(), !b.usedOnlyInTests()),
		severity.Compare(a.Advisory.Severity, b.Advisory.Severity),
		TrueFirst(!a.seenInTests(), !b.seenInTests()),
		TrueFirst(len(a.Refs) > 0, len(b.Refs) > 0),
		TrueFirst(a.MayShip(), b.MayShip()),
	)
}

// compareFully leaves no ties. Each step runs only if needed, as the last parses versions.
func compareFully(a, b *Finding) int {
	if order := CompareUrgency(a, b); order != 0 {
		return order
	}
	if order := cmp.Or(strings.Compare(a.Lockfile, b.Lockfile), strings.Compare(a.Package.Name, b.Package.Name)); order != 0 {
		return order
	}
	if a.Package.Version != b.Package.Version {
		return semver.Order(a.Package.Version, b.Package.Version)
	}
	return strings.Compare(a.Advisory.ID, b.Advisory.ID)
}

func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// CompareChanges is the order of a review: what brings malware, what blocks, what has
// more flags, and then what has the more pressing flag.
func CompareChanges(a, b Change) int {
	return cmp.Or(
		TrueFirst(a.Malware, b.Malware),
		TrueFirst(a.Blocking, b.Blocking),
		cmp.Compare(len(b.Flags), len(a.Flags)),
		cmp.Compare(flagRank(a), flagRank(b)),
	)
}

// pressingFlags starts with what most likely runs a stranger's code. Fresh comes late,
// since one ordinary update can bring dozens of fresh versions.
var pressingFlags = []ChangeFlag{
	InstallScript, Unpublished, ProvenanceLost, NewSource, NewHost, HashWeakened, GainedDependency, Fresh, Downgrade,
}

func flagRank(c Change) int {
	for rank, flag := range pressingFlags {
		if slices.Contains(c.Flags, flag) {
			return rank
		}
	}
	return len(pressingFlags)
}
