package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/severity"
)

// SortFindings puts findings in the order of every format: malware, exploited
// flaws, flaws in use, those of unknown use, and those not in use. Within each
// come blocking findings, then the worse severity, then production packages.
// What the ref of Policy.Since had, and does not block, comes after all that is new.
func SortFindings(findings []Finding) {
	sorted := make([]Finding, len(findings))
	for i, f := range sortedBy(findings, compareFully) {
		sorted[i] = *f
	}
	copy(findings, sorted)
}

// sortedBy sorts pointers, since a Finding is slow to move.
func sortedBy(findings []Finding, compare func(a, b *Finding) int) []*Finding {
	pointers := make([]*Finding, len(findings))
	for i := range findings {
		pointers[i] = &findings[i]
	}
	slices.SortStableFunc(pointers, compare)
	return pointers
}

// tier is the first key of the order, and a heading in the console.
type tier int

const (
	tierMalware tier = iota
	tierExploited
	tierInUse
	tierUnknownUse
	tierNotInUse
	tierPreexisting
)

func (f *Finding) tier() tier {
	if isPreexisting(*f) && !f.Advisory.Malware {
		return tierPreexisting
	}
	return f.tierIfNew()
}

func (f *Finding) tierIfNew() tier {
	switch {
	case f.Advisory.Malware:
		return tierMalware
	case f.Advisory.Exploited:
		return tierExploited
	case f.usageStatus() == InUse:
		return tierInUse
	case f.usageStatus() == NotInUse:
		return tierNotInUse
	}
	return tierUnknownUse
}

// compareUrgency is negative when a is to be dealt with before b.
func compareUrgency(a, b *Finding) int {
	return cmp.Or(compareClass(a, b), cmp.Compare(b.Advisory.EPSS, a.Advisory.EPSS), cmp.Compare(b.Advisory.Score, a.Advisory.Score))
}

// compareClass is compareUrgency without the scores, so that like findings tie.
func compareClass(a, b *Finding) int {
	return cmp.Or(
		cmp.Compare(a.tier(), b.tier()),
		cmp.Compare(a.tierIfNew(), b.tierIfNew()),
		trueFirst(a.Blocking, b.Blocking),
		trueFirst(!a.usedOnlyInTests(), !b.usedOnlyInTests()),
		severity.Compare(a.Advisory.Severity, b.Advisory.Severity),
		trueFirst(len(a.Refs) > 0, len(b.Refs) > 0),
		trueFirst(a.Package.Scope != "dev", b.Package.Scope != "dev"),
	)
}

// compareFully leaves no ties. Each step runs only if needed, as the last parses versions.
func compareFully(a, b *Finding) int {
	if order := compareUrgency(a, b); order != 0 {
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

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// pickBlockingFirst chooses up to limit groups for a format that cannot show them
// all, so that what fails the scan is never what is left out. It keeps their order.
func pickBlockingFirst(groups []packageGroup, limit int) (picked, others []packageGroup) {
	blockingRoom := min(count(groups, packageGroup.blocks), limit)
	room := map[bool]int{true: blockingRoom, false: limit - blockingRoom}
	return partition(groups, func(g packageGroup) bool {
		room[g.blocks()]--
		return room[g.blocks()] >= 0
	})
}
