package facts

// NoticeCode is a stable name for a kind of notice.
type NoticeCode string

// The codes of problems and warnings. Codes says what each means.
const (
	UnreadableLockfile NoticeCode = "unreadable-lockfile"
	MissingEntry       NoticeCode = "missing-entry"
	UnaccountedInput   NoticeCode = "unaccounted-input"
	NothingChecked     NoticeCode = "nothing-checked"
	UnreadableFolder   NoticeCode = "unreadable-folder"
	NoLockfile         NoticeCode = "no-lockfile"
	OutdatedLockfile   NoticeCode = "outdated-lockfile"
	LeftoverLockfile   NoticeCode = "leftover-lockfile"
	IncompleteSBOM     NoticeCode = "incomplete-sbom"
	UnreadableVersion  NoticeCode = "unreadable-version"
	AddressMismatch    NoticeCode = "address-mismatch"
	GitUnavailable     NoticeCode = "git-unavailable"
	InterruptedFix     NoticeCode = "interrupted-fix"
	EndOfLife          NoticeCode = "end-of-life"

	UnreadableRange NoticeCode = "unreadable-range"
	UnknownAdvisory NoticeCode = "unknown-advisory"
	MissingSource   NoticeCode = "missing-source"
	StaleSource     NoticeCode = "stale-source"
	FrozenSource    NoticeCode = "frozen-source"
	OnlineFailed    NoticeCode = "online-failed"
	RefreshFailed   NoticeCode = "refresh-failed"
	NoMalwareData   NoticeCode = "no-malware-data"

	ExpiredIgnore   NoticeCode = "expired-ignore"
	UnusedIgnore    NoticeCode = "unused-ignore"
	AmbiguousIgnore NoticeCode = "ambiguous-ignore"
	UnusedPolicy    NoticeCode = "unused-policy"
	UnusedUsageRule NoticeCode = "unused-usage-rule"
	UsageNotRead    NoticeCode = "usage-not-read"

	ContentChanged   NoticeCode = "content-changed"
	UnlockedChange   NoticeCode = "unlocked-change"
	UnreadableBase   NoticeCode = "unreadable-base"
	UnverifiedChange NoticeCode = "unverified-change"
	RegistryMismatch NoticeCode = "registry-mismatch"
	RegistryFailed   NoticeCode = "registry-failed"

	ShallowHistory    NoticeCode = "shallow-history"
	PartialHistory    NoticeCode = "partial-history"
	UnreadableHistory NoticeCode = "unreadable-history"
	UnfetchedBranches NoticeCode = "unfetched-branches"
	SubmoduleHistory  NoticeCode = "submodule-history"
	UnlockedHistory   NoticeCode = "unlocked-history"
	NoRepository      NoticeCode = "no-repository"
	UnreadablePolicy  NoticeCode = "unreadable-policy"
	SkippedFile       NoticeCode = "skipped-file"
	NotInstalled      NoticeCode = "not-installed"
	PlugAndPlay       NoticeCode = "plug-and-play"
	UnreadablePackage NoticeCode = "unreadable-package"
	AlteredPackage    NoticeCode = "altered-package"
)

// NoticeKind says whether notices of a code make a scan incomplete.
type NoticeKind string

// The kinds, in the manual's words.
const (
	AlwaysProblem    NoticeKind = "Problem"
	AlwaysWarning    NoticeKind = "Warning"
	ProblemOrWarning NoticeKind = "Either"
)

// CodeMeaning explains a code to users.
type CodeMeaning struct {
	Code NoticeCode
	Kind NoticeKind
	// Meaning is one line of Markdown.
	Meaning string
}

// Codes lists every code of a problem or a warning. The manual's table is made from it.
var Codes = []CodeMeaning{
	// Reading the inputs.
	{UnreadableLockfile, AlwaysProblem, "A lockfile or SBOM is damaged, or in a format that fscan does not read."},
	{MissingEntry, AlwaysProblem, "A locked package needs one that has no entry, as when a file is cut short."},
	{UnaccountedInput, AlwaysProblem, "Some entry of an input was neither checked nor left out for a known reason."},
	{NothingChecked, AlwaysProblem, "No input had a package to check, and none shows that the project needs none."},
	{UnreadableFolder, AlwaysProblem, "A folder could not be searched."},
	{NoLockfile, ProblemOrWarning, "No lockfile covers a `package.json` that has dependencies. It is a problem at the top of the scanned folder."},
	{OutdatedLockfile, AlwaysWarning, "A manifest asks for something that the lockfile lacks."},
	{LeftoverLockfile, AlwaysWarning, "An outdated lockfile lies in a workspace that another lockfile covers."},
	{IncompleteSBOM, AlwaysProblem, "An SBOM does not identify something well enough to check, or says that it is incomplete."},
	{UnreadableVersion, ProblemOrWarning, "A package's version is not a version. It is a problem if the package has advisories."},
	{AddressMismatch, AlwaysProblem, "An entry says it is one package or version, and downloads another."},
	{GitUnavailable, AlwaysWarning, "Git could not say whether it tracks a lockfile that `.gitignore` hides."},
	{InterruptedFix, AlwaysWarning, "A `fscan fix` was killed while it wrote. Run it again."},
	{EndOfLife, AlwaysWarning, "The project pins a line of Node.js that no longer gets fixes."},

	// The advisories.
	{UnreadableRange, ProblemOrWarning, "An advisory may apply, but its range cannot be read. It is a warning only for an early warning that cannot block."},
	{UnknownAdvisory, AlwaysProblem, "No advisory has the id given to `--only`."},
	{MissingSource, ProblemOrWarning, "A source was never synced, or a pin of Node.js lacks the data of `node`. It is a problem if the source is required."},
	{StaleSource, ProblemOrWarning, "A source is past `--max-age`, or is dated in the future. It is a problem if the source is required."},
	{FrozenSource, ProblemOrWarning, "A source's newest record is over 14 days old. It is a problem if the source is required, unless `--max-age` is 0."},
	{OnlineFailed, AlwaysProblem, "OSV's API gave no complete answer."},
	{RefreshFailed, AlwaysWarning, "A source could not be refreshed, so its old data was used."},
	{NoMalwareData, AlwaysProblem, "`--history` or `--only malware` ran on advisories that hold no malware reports, as with `--db builtin`."},

	// The policy.
	{ExpiredIgnore, AlwaysWarning, "An ignore is past its date, and no longer applies."},
	{UnusedIgnore, AlwaysWarning, "An ignore matches no finding."},
	{AmbiguousIgnore, AlwaysWarning, "An ignore names an id that several advisories list, so it covers none of them."},
	{UnusedPolicy, AlwaysWarning, "A policy file below the scanned folder does not apply to this scan."},
	{UnusedUsageRule, AlwaysWarning, "One of your usage rules names no package that its advisory affects."},
	{UsageNotRead, AlwaysWarning, "`ignore-not-in-use` or `ignore-tools` is set, but a lockfile was named in place of its folder."},

	// Under --since.
	{ContentChanged, AlwaysProblem, "A version that the ref had has another hash, or comes from an unknown host with no hash to show that it is the same."},
	{UnlockedChange, AlwaysProblem, "The change makes a manifest ask for something that no lockfile answers."},
	{UnverifiedChange, AlwaysProblem, "The change steers the install in a way that fscan cannot check. A maintainer looks, then passes `--allow-unverified`."},
	{RegistryMismatch, AlwaysProblem, "A new version's hash is not the published one, or it brings an unlocked package whose name has a malware report."},
	{RegistryFailed, AlwaysProblem, "A registry that was asked about a new version gave no usable answer."},
	{UnreadableBase, AlwaysWarning, "The `--since` ref's copy of a lockfile, policy file or submodule cannot be read."},

	// Under --history and --installed.
	{ShallowHistory, AlwaysProblem, "The clone is shallow. Run `git fetch --unshallow`."},
	{PartialHistory, AlwaysProblem, "The clone lacks some commits' lists of files. Run `git fetch --refetch --no-filter`."},
	{UnreadableHistory, AlwaysProblem, "A repository, or a past version of a lockfile, cannot be read."},
	{UnfetchedBranches, AlwaysProblem, "The clone fetches only some branches, as after `--single-branch` or `--depth`."},
	{SubmoduleHistory, AlwaysProblem, "A submodule is not checked out. Run `git submodule update --init`."},
	{UnlockedHistory, ProblemOrWarning, "A `package.json` had dependencies and no lockfile for a time. It is a problem at the top of the repository."},
	{NoRepository, AlwaysProblem, "A project among the folders that `--history` searches is in no repository."},
	{UnreadablePolicy, AlwaysProblem, "A project among the folders that `--history` or `--installed` searches has a broken policy."},
	{SkippedFile, AlwaysWarning, "A path that was given is a file, and was passed over."},
	{NotInstalled, AlwaysProblem, "`--installed` found no `node_modules`."},
	{PlugAndPlay, AlwaysProblem, "A project's packages are in Yarn's cache, which `--installed` does not read."},
	{UnreadablePackage, AlwaysProblem, "`--installed` cannot read a package."},
	{AlteredPackage, AlwaysWarning, "An installed `package.json` disagrees with the package manager's record. Both versions were checked."},
}
