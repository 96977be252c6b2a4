package facts

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/lists"
)

type PackageKey struct{ Lockfile, Name, Version string }

func (f *Finding) PackageKey() PackageKey {
	return PackageKey{f.Lockfile, f.Package.Name, f.Package.Version}
}

// Flaw is an advisory on a package, whatever the version: one that moves along with an upgrade is neither fixed nor new.
type Flaw struct{ Name, AdvisoryID string }

func (f *Finding) Flaw() Flaw { return Flaw{f.Package.Name, f.Advisory.ID} }

// CommandLines returns the upgrade's commands, each to be run by itself. u may be nil.
func (u *Upgrade) CommandLines() []string {
	switch {
	case u == nil:
		return nil
	case len(u.Commands) == 0 && u.Command != "":
		return []string{u.Command}
	}
	return u.Commands
}

func IsBlocking(f Finding) bool { return f.Blocking }

func IsExploited(f Finding) bool { return f.Advisory.Exploited }

func IsMalware(f Finding) bool { return f.Advisory.Malware }

// HasFix reports whether some version is known to lack the flaw. An advisory may name only
// the last version that it affects, and the upgrade then clears it although it names no fix.
func HasFix(f Finding) bool { return f.FixedIn != "" || f.UpgradeClears }

// IsGone reports whether only the past of a scanned history holds f.
func IsGone(f Finding) bool { return len(f.Refs) == 0 && len(f.Periods) > 0 }

// IsPreexisting reports whether f passes and the ref of Policy.Since had it too.
func IsPreexisting(f Finding) bool { return f.Existing && !f.Blocking }

// KnowsMalware reports whether the data can show that no package is malware.
func (r *Report) KnowsMalware() bool {
	return slices.ContainsFunc(r.Database.Sources, func(s Source) bool { return s.Name == "osv" && !s.UpdatedAt.IsZero() })
}

// LeavesNodeUnchecked reports whether some pin of Node.js could not be judged for want of data.
func (r *Report) LeavesNodeUnchecked() bool {
	return slices.ContainsFunc(r.Warnings, func(n Notice) bool { return n.Code == MissingSource && n.Path != "" })
}

func (r *Report) PolicyOf(l Lockfile) Policy {
	if l.Policy != nil {
		return *l.Policy
	}
	return r.Policy
}

// Unchecked counts what a reader should worry about: entries that advisories
// cannot describe, apart from the project's own code.
func (l Lockfile) Unchecked() int { return max(l.NotChecked-l.Own, 0) }

// The kinds of input. Only a lockfile has a package manager, and so commands.
func (l Lockfile) IsSBOM() bool { return l.Format == "cyclonedx" || l.Format == "spdx" }

func (l Lockfile) IsOnePackage() bool { return l.Format == "package" }

func (l Lockfile) IsLockfile() bool {
	return !l.IsSBOM() && !l.IsOnePackage() && l.Format != "installed"
}

func (r *Report) LockfilesByPath() map[string]Lockfile {
	byPath := make(map[string]Lockfile, len(r.Lockfiles))
	for _, l := range r.Lockfiles {
		byPath[l.Path] = l
	}
	return byPath
}

// Moved returns the versions that only the ref has, and that only the change has.
func (c Change) Moved() (gone, come []string) {
	_, gone = lists.Partition(c.From, func(version string) bool { return slices.Contains(c.To, version) })
	_, come = lists.Partition(c.To, func(version string) bool { return slices.Contains(c.From, version) })
	return gone, come
}

func IsFlagged(c Change) bool { return len(c.Flags) > 0 }

// BringsMalware reports whether f is malware that the ref of Policy.Since did not have.
func BringsMalware(f Finding) bool { return f.Advisory.Malware && !f.Existing }

// KnowsExploited reports whether the data can show that no finding is exploited.
func (r *Report) KnowsExploited() bool {
	return slices.ContainsFunc(r.Database.Sources, func(s Source) bool { return s.Name == "kev" && !s.UpdatedAt.IsZero() })
}

// UsageStatus is empty when no source was read.
func (f *Finding) UsageStatus() UsageStatus {
	if f.Usage == nil {
		return ""
	}
	return f.Usage.Status
}

func (f *Finding) usedOnlyInTests() bool { return f.UsageStatus() == InUse && f.Usage.TestsOnly }

func (f *Finding) seenInTests() bool { return f.Usage != nil && f.Usage.SeenInTests }

// OnlyToolsLoad reports whether f matters less because the app cannot load it. That
// is never so of malware, nor of a flaw in use.
func OnlyToolsLoad(f Finding) bool {
	return f.Usage != nil && f.Usage.LoadedBy == LoadedByTools && f.Usage.Status != InUse && !f.Advisory.Malware
}

// Ships reports whether f is in a development dependency that the app imports.
func (f *Finding) Ships() bool { return f.Usage != nil && f.Usage.Ships }

// MayShip is false for a package that serves development alone.
func (f *Finding) MayShip() bool { return f.Package.Scope != "dev" || f.Ships() }

// DecidingLine returns the project's line that leads to a flaw in use, unless only the developer's own input gets there.
func (f *Finding) DecidingLine() (Evidence, bool) {
	if f.UsageTier() != TierInUse || len(f.Usage.Evidence) == 0 {
		return Evidence{}, false
	}
	return f.Usage.Evidence[0], true
}

// OnlyUnusedBlocks reports whether ignoring what is not in use would let the scan through.
func (r *Report) OnlyUnusedBlocks() bool {
	unused := lists.Count(r.Findings, func(f Finding) bool { return f.Blocking && f.UsageStatus() == NotInUse })
	return unused > 0 && unused == r.Blocking()
}

// OnlyToolsBlock reports whether ignoring what only tools load would let the scan through.
func (r *Report) OnlyToolsBlock() bool {
	tools := lists.Count(r.Findings, func(f Finding) bool { return f.Blocking && OnlyToolsLoad(f) })
	return tools > 0 && tools == r.Blocking()
}

// Blocking counts the findings, early warnings and flagged changes that fail the scan.
func (r *Report) Blocking() int {
	return r.BlockingFindings() + r.BlockingChanges()
}

func (r *Report) BlockingFindings() int {
	return lists.Count(r.Findings, IsBlocking) + lists.Count(r.EarlyWarnings, IsBlocking)
}

func (r *Report) BlockingChanges() int {
	return lists.Count(r.Changes, func(c Change) bool { return c.Blocking })
}

// MissingInputs counts the problems by which a lockfile or a source of advisories
// went unread. With none, Findings is whole for all that is locked, even if the
// scan is incomplete, so a service may close the alerts that it lacks.
func (r *Report) MissingInputs() int {
	despiteReadingAll := []NoticeCode{
		UnreadableRange, AddressMismatch, ContentChanged, UnverifiedChange, RegistryMismatch, RegistryFailed,
	}
	return lists.Count(r.Problems, func(n Notice) bool { return !slices.Contains(despiteReadingAll, n.Code) })
}
