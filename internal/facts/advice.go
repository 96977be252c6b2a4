package facts

// Advice is one thing to tell the user about an upgrade: a code, and the names that go with it.
type Advice struct {
	Code AdviceCode
	// Package is to move From one version To another.
	Package, From, To string
	// Parent is the package that needs it, and Request what is asked for.
	Parent, Request string
	// Place is a file, or a setting in one. Section and Key lead to an entry in it.
	Place, Section, Key string
	// Manager is the package manager's name, and Program its command.
	Manager, Program string
	Command          string
	// Advisory is the id of one that rules a version out, and Severity its severity.
	Advisory, Severity string
	// Brings has the advisories that a trade brings.
	Brings []Advisory
}

// AdviceCode is the kind of an [Advice].
type AdviceCode int

// What to do about one finding.
const (
	AdviceUpgrade AdviceCode = iota + 1
	AdviceMove
	AdviceTrade
	AdviceClearedOnward
	AdviceUnconfirmed
	AdviceNoFix
	AdviceReplace
	AdviceFixIsMalware
	AdviceFixIsWorse
	AdviceFixIsAffected
	AdviceMalwareMove
	AdviceMalwareRemove
	AdviceMalwarePin

	// What to do about a version that --history found.
	AdviceMalwareGone
	AdviceOnOtherRefs
	AdviceGone
	AdviceScanForCommand

	// Why no command moves a package.
	AdviceAddress
	AdviceRush
	AdviceOtherManager
	AdviceBundled
	AdvicePatched
	AdviceNamedInSetting
	AdviceUnusualRequest
	AdviceLockedForPNPM
	AdviceEditPin
	AdviceReplaceHash

	// Why the manager's commands cannot be relied on.
	AdviceOverridden
	AdviceExtended
	AdviceInCatalog
	AdvicePinned
	AdviceRangeUnknown
	AdviceDeclaredTwice
	AdviceFindingsBelow
	AdviceLockfileOnly
	AdviceLaterAffected
	AdviceHasPeers
	AdviceLaterMajor

	// What the commands leave unsaid.
	AdviceUnused
	AdviceTradeOnward
	AdviceTakesHighest
	AdviceNearestKnown
	AdviceAddOverride
	AdviceOtherCopy
	AdviceRelockDeno
	AdviceFixCannotRun
	AdviceTryUpdate
	AdviceOverrideOnly
)
