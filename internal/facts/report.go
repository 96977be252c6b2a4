// Package facts holds the result of a scan as plain values, whose JSON form is fscan's output contract.
package facts

import (
	"time"
)

// SchemaVersion is the version of the JSON form. Fields are only ever added.
const SchemaVersion = 1

// Report is the result of one scan. Paths are relative to the working
// directory, with forward slashes.
type Report struct {
	SchemaVersion int `json:"schemaVersion"`
	// Complete is false exactly when there are Problems.
	Complete  bool       `json:"complete"`
	Database  Database   `json:"database"`
	Policy    Policy     `json:"policy"`
	Selection Selection  `json:"selection,omitzero"`
	Lockfiles []Lockfile `json:"lockfiles"`
	// Findings are in the order of SortFindings.
	Findings      []Finding `json:"findings"`
	Upgrades      []Upgrade `json:"upgrades"`
	Ignored       []Finding `json:"ignored"`
	EarlyWarnings []Finding `json:"earlyWarnings"`
	Warnings      []Notice  `json:"warnings"`
	Problems      []Notice  `json:"problems"`
	// Changes is how the packages differ from those of Policy.Since; nil without it.
	// They are in the order of CompareChanges.
	Changes []Change `json:"changes,omitzero"`
	// Cleared holds the findings that Policy.Since had and the change removes.
	Cleared []Finding `json:"cleared,omitempty"`
	// Due lists the days on which a grace or an ignore ends, the soonest first.
	Due []Deadline `json:"due,omitempty"`
}

// Selection is what narrowed a scan, or pointed it at something other than
// today's lockfiles. A verdict holds only within it.
type Selection struct {
	Workspaces []string `json:"workspaces,omitempty"`
	// Exclude lists the globs that kept a lockfile or a folder out of the scan.
	Exclude []string `json:"exclude,omitempty"`
	// Only lists the advisory ids that count; "malware" stands for all malware.
	Only    []string `json:"only,omitempty"`
	NoUsage bool     `json:"noUsage,omitzero"`
	History bool     `json:"history,omitzero"`
	// HistoryFrom is a day, as 2006-01-02.
	HistoryFrom string `json:"historyFrom,omitempty"`
	Installed   bool   `json:"installed,omitzero"`
}

// Database describes the advisory data that a scan used.
type Database struct {
	Sources []Source `json:"sources"`
	// AsOf is the last day whose advisories were used, if the scan set one.
	AsOf string `json:"asOf,omitempty"`
}

// Source is the state of one source of advisories.
type Source struct {
	Name       string `json:"name"`
	Advisories int    `json:"advisories"`
	// UpdatedAt is the last successful sync; absent if there was none.
	UpdatedAt time.Time `json:"updatedAt,omitzero"`
	Stale     bool      `json:"stale"`
	// Error says why a later sync failed.
	Error string `json:"error,omitempty"`
}

// Policy is what decided which findings block.
type Policy struct {
	FailOn         string `json:"failOn"`
	OmitDev        bool   `json:"omitDev,omitzero"`
	IgnoreUnfixed  bool   `json:"ignoreUnfixed,omitzero"`
	IgnoreNotInUse bool   `json:"ignoreNotInUse,omitzero"`
	IgnoreTools    bool   `json:"ignoreTools,omitzero"`
	// Review is "block" when a flagged change fails the scan.
	Review string `json:"review,omitempty"`
	// Grace is how long after its advisory's publication a finding of each severity starts to block, such as "30d".
	Grace map[string]string `json:"grace,omitempty"`
	// Since is the git ref that findings were compared with and policy read from.
	Since string `json:"since,omitempty"`
	// Changes lists how the working tree's policy differs from that of Since.
	Changes []string `json:"changes,omitempty"`
}

// Lockfile is one lockfile that was read.
type Lockfile struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	// Repository is the folder, with a final slash, whose history gave this lockfile. It is not part of the JSON form.
	Repository string `json:"-"`
	// Packages counts the distinct registry packages that were matched.
	Packages int `json:"packages"`
	// NotChecked counts entries that advisories cannot describe, such as git ones.
	NotChecked int `json:"notChecked"`
	// Own is how many of those are the project's own code, such as its workspaces.
	Own int `json:"own,omitzero"`
	// LeftOut counts the packages that were not matched, by the reason: their source, such as
	// git, or "unreadable-version", or "omit-dev". All but the last are among NotChecked.
	LeftOut map[string]int `json:"leftOut,omitempty"`
	// NotVerified counts the versions that are new since Policy.Since, and that no
	// registry was asked about or could vouch for.
	NotVerified int `json:"notVerified,omitzero"`
	// Project is the name that the project gives itself, or else its folder's.
	Project string `json:"project,omitempty"`
	// Policy is set when the lockfiles of a scan are not all under Report.Policy.
	Policy *Policy `json:"policy,omitempty"`
	// Product is the package URL by which SBOMs and VEX call the project. It is not part of the JSON form.
	Product string `json:"-"`
	// Components is the whole graph, for the formats that list every package.
	// It is not part of the JSON form.
	Components []Component `json:"-"`
}

// Component is one distinct package or workspace of a lockfile.
type Component struct {
	Package
	// Source is registry, git, tarball, file, workspace or jsr.
	Source    string
	Integrity string
	// License is what the lockfile or the installed package states, in its own words.
	License string
	// Aliases are the other names by which packages ask for it, as in "old": "npm:name@1".
	Aliases []string
	// DependsOn indexes the same lockfile's Components, whose first is the project.
	DependsOn []int
}

// Package is one version of one package in a lockfile.
type Package struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Scope is prod, dev or unknown.
	Scope  string `json:"scope"`
	Direct bool   `json:"direct"`
	// PURL is empty for a package that does not come from a registry.
	PURL string `json:"purl"`
	// Pin is set for what a project runs on or installs with, which is no entry of its lockfile.
	Pin Pin `json:"pin,omitempty"`
}

// Pin is the kind of a program whose exact version a project names.
type Pin string

// The kinds of pin.
const (
	PinnedRuntime Pin = "runtime"
	PinnedManager Pin = "manager"
)

// Advisory is what a report says of one advisory.
type Advisory struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	// Severity is low, medium, high, critical or unknown.
	Severity string   `json:"severity"`
	Score    float64  `json:"score,omitzero"`
	Vector   string   `json:"vector,omitempty"`
	CWEs     []string `json:"cwes,omitempty"`
	Summary  string   `json:"summary"`
	URL      string   `json:"url"`
	Sources  []string `json:"sources"`
	// Published is a day, as 2006-01-02.
	Published string `json:"published,omitempty"`
	Malware   bool   `json:"malware,omitzero"`
	// Exploited is set for a flaw in CISA's catalogue of known exploitation.
	Exploited bool `json:"exploited,omitzero"`
	// EPSS is the chance, from 0 to 1, of exploitation in the next 30 days.
	EPSS float64 `json:"epss,omitzero"`
	// NotInOSV is set when the scan had OSV's data and the advisory is not in it,
	// which is why tools that rely on it are silent.
	NotInOSV bool `json:"notInOsv,omitzero"`
}

// Finding is one advisory on one version of one package in one lockfile.
type Finding struct {
	Lockfile string   `json:"lockfile"`
	Line     int      `json:"line"`
	Package  Package  `json:"package"`
	Advisory Advisory `json:"advisory"`
	// FixedIn is the version that fixes this advisory.
	FixedIn string `json:"fixedIn,omitempty"`
	// UpgradeTo is the one version to move the package to.
	UpgradeTo string `json:"upgradeTo,omitempty"`
	// UpgradeClears is set when UpgradeTo lacks this flaw. It is not part of the JSON form, where Upgrade.Remaining tells.
	UpgradeClears bool `json:"-"`
	// Obstacle is set when a version fixes the advisory and is still no target.
	Obstacle *Obstacle `json:"obstacle,omitempty"`
	// Advice says in a sentence or two what to do. It holds no command.
	Advice   string `json:"advice,omitempty"`
	Blocking bool   `json:"blocking"`
	// Existing is set when the ref of Policy.Since had this finding too.
	Existing bool `json:"existing,omitzero"`
	// Traded is set when the change since that ref brings it as the price of clearing more and worse.
	Traded     bool     `json:"traded,omitzero"`
	Workspaces []string `json:"workspaces"`
	// Paths are a few of the shortest ways from a workspace to the package.
	Paths [][]string `json:"paths"`
	// Reason and Until are set on an ignored finding.
	Reason string `json:"reason,omitempty"`
	Until  string `json:"until,omitempty"`
	// Owner is who answers for the ignore that covers it, or that did.
	Owner string `json:"owner,omitempty"`
	// Due is the last day on which Policy.Grace keeps it from blocking. It has passed exactly if Blocking is set.
	Due string `json:"due,omitempty"`
	// State is that of the OpenVEX statement that ignores it. Justification is the statement's, or the ignore's.
	State         string `json:"state,omitempty"`
	Justification string `json:"justification,omitempty"`
	// Product is the Lockfile.Product of its project. It is not part of the JSON form.
	Product string `json:"-"`
	// Via names the direct dependencies that lead to the package.
	Via []string `json:"via,omitempty"`
	// Usage is absent when no source was read.
	Usage *Usage `json:"usage,omitempty"`
	// Periods, oldest first, and Refs, whose tips still have the package, are set
	// by a scan of history.
	Periods []Period `json:"periods,omitempty"`
	Refs    []string `json:"refs,omitzero"`
}

// Obstacle is an advisory that a fixed version has and the installed one lacks.
type Obstacle struct {
	Version  string `json:"version"`
	Advisory string `json:"advisory"`
	Severity string `json:"severity"`
	Malware  bool   `json:"malware,omitzero"`
}

// UsageStatus says whether the project's code meets an advisory's trigger.
type UsageStatus string

const (
	// InUse means that some line meets the trigger.
	InUse UsageStatus = "in-use"
	// NotInUse means that every use of the package was understood, and none does.
	NotInUse UsageStatus = "not-in-use"
	// UsageUnknown is anything else.
	UsageUnknown UsageStatus = "unknown"
)

// LoadedBy says who can load an installed copy of a package.
type LoadedBy string

const (
	// LoadedByApp means that the project's own code, tests aside, or what launches it in production can.
	LoadedByApp LoadedBy = "app"
	// LoadedByTools means that the app cannot: at most builds, tests, linters, scripts and installs do.
	LoadedByTools LoadedBy = "tools"
	// LoadedByUnknown is anything else.
	LoadedByUnknown LoadedBy = "unknown"
)

// Usage is the evidence on whether a flaw applies to the project's code.
type Usage struct {
	Status UsageStatus `json:"status"`
	// Trigger is the condition under which the flaw applies, as a sentence.
	Trigger string `json:"trigger,omitempty"`
	// Reason says why the status is what it is.
	Reason     string `json:"reason,omitempty"`
	Workaround string `json:"workaround,omitempty"`
	// Evidence starts with a line of the project. Through dependencies it is a chain, from there to the call.
	Evidence []Evidence `json:"evidence"`
	// TestsOnly is set when only tests meet the trigger.
	TestsOnly bool `json:"testsOnly,omitzero"`
	// SeenInTests is set when tests meet it, and whether other code does is unknown. It is not part of the JSON form.
	SeenInTests bool `json:"-"`
	// OwnInput is set when the flaw is reached only with the developer's own input, such as route patterns.
	OwnInput bool `json:"ownInput,omitzero"`
	// LoadedBy needs no rule. LoadedReason says why it is unknown.
	LoadedBy     LoadedBy `json:"loadedBy,omitempty"`
	LoadedReason string   `json:"loadedReason,omitempty"`
	// Ships is set for a development dependency that the app imports.
	Ships bool `json:"ships,omitzero"`
}

// Settled reports whether the finding is in use, not in use, or loaded only by tools.
func (u Usage) Settled() bool {
	return u.Status == InUse || u.Status == NotInUse || u.LoadedBy == LoadedByTools
}

// Evidence is one line of the project's source, or of an installed package.
type Evidence struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Detail says what the line does, such as "sets hook: 'onSend'".
	Detail string `json:"detail,omitempty"`
	// Chained is set if the line before leads to this one.
	Chained bool `json:"chained,omitzero"`
}

// Period is a time during which a lockfile held a package. Dates are the committer's.
type Period struct {
	AddedIn string    `json:"addedIn"`
	AddedAt time.Time `json:"addedAt"`
	// RemovedIn is empty while the period has not ended.
	RemovedIn string    `json:"removedIn,omitempty"`
	RemovedAt time.Time `json:"removedAt,omitzero"`
}

// Change is how one package of one lockfile differs from the ref's.
type Change struct {
	Lockfile string `json:"lockfile"`
	Name     string `json:"name"`
	// From and To are all of the package's versions at the ref, and after the change.
	From   []string `json:"from"`
	To     []string `json:"to"`
	Line   int      `json:"line"`
	Direct bool     `json:"direct"`
	Scope  string   `json:"scope"`
	// Via names the direct dependencies that caused the change.
	Via   []string     `json:"via"`
	Flags []ChangeFlag `json:"flags"`
	// Host is where a package with the NewHost or NewSource flag comes from.
	Host string `json:"host,omitempty"`
	// Gained names what a package with the GainedDependency flag newly needs.
	Gained []string `json:"gained,omitempty"`
	// Published is when the registry got the new version, or the latest of several.
	Published time.Time `json:"published,omitzero"`
	// Malware is set when the change brings a version that is reported as malware.
	Malware bool `json:"malware,omitzero"`
	// Blocking is set on a flagged change when Policy.Review is "block".
	Blocking bool `json:"blocking,omitzero"`
}

// ChangeFlag marks a change that asks for a person's eye.
type ChangeFlag string

// The flags of a change.
const (
	InstallScript    ChangeFlag = "install-script"
	NewSource        ChangeFlag = "new-source"
	NewHost          ChangeFlag = "new-host"
	HashWeakened     ChangeFlag = "hash-weakened"
	GainedDependency ChangeFlag = "gained-dependency"
	Downgrade        ChangeFlag = "downgrade"
	Fresh            ChangeFlag = "fresh"
	ProvenanceLost   ChangeFlag = "provenance-lost"
	Unpublished      ChangeFlag = "unpublished"
)

// Upgrade is the one step to take for one version of one package.
type Upgrade struct {
	Lockfile string `json:"lockfile"`
	Name     string `json:"name"`
	From     string `json:"from"`
	To       string `json:"to"`
	// Command is to be run in the lockfile's folder. It is empty where no
	// command can do it, and Note then says what will.
	Command string `json:"command"`
	// Commands are the parts of Command, each to be run by itself in that folder.
	Commands []string `json:"commands,omitempty"`
	// ByFix is set when the command is fscan fix, and not the package manager's.
	ByFix bool `json:"byFix,omitzero"`
	// FixCannotRun is set where fscan fix does not work on the project: Deno's, or one with hooks.
	FixCannotRun bool `json:"fixCannotRun,omitzero"`
	// Note is what the user must know beyond the command, if anything.
	Note string `json:"note,omitempty"`
	// Major is set when To is outside the installed version's caret range.
	Major bool `json:"major,omitzero"`
	// Remaining lists the advisories that To does not clear.
	Remaining []string `json:"remaining,omitempty"`
	// Brings is set for a trade: the advisories that To has and From lacks, worst first.
	Brings []Advisory `json:"brings,omitempty"`
}

// Notice is a warning, or a problem that makes a scan incomplete.
type Notice struct {
	Code    NoticeCode `json:"code"`
	Path    string     `json:"path,omitempty"`
	Line    int        `json:"line,omitzero"`
	Message string     `json:"message"`
	// Exclude is the exclude entry that would skip the file, where it looks like a
	// fixture or a template.
	Exclude string `json:"exclude,omitempty"`
}
