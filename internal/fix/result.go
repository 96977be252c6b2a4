package fix

import (
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

// Result is what a run did, or would do. Its JSON form is a contract: fields are
// only ever added. Paths are relative to the working directory.
type Result struct {
	SchemaVersion int  `json:"schemaVersion"`
	DryRun        bool `json:"dryRun"`
	// Written is set when the project's files were changed.
	Written   bool            `json:"written"`
	Steps     []Step          `json:"steps"`
	Fixed     []facts.Finding `json:"fixed"`
	Remaining []Remaining     `json:"remaining"`
	// Changes lists every package whose locked versions differ, those that the steps brought along included.
	Changes []facts.Change `json:"changes"`
	// Overrides is set by --prune-overrides.
	Overrides []OverrideVerdict `json:"overrides,omitempty"`
	// Verify is set by --verify.
	Verify *Verification `json:"verify,omitempty"`
	// ManagerRuns counts the times that a package manager was started.
	ManagerRuns int    `json:"managerRuns"`
	Files       []File `json:"files"`
	// Problems says why a lockfile was not worked on at all.
	Problems []Problem `json:"problems,omitempty"`
	// Scan is the scan of the result.
	Scan *facts.Report `json:"scan"`
}

// Verification tells of the --verify command.
type Verification struct {
	Command string `json:"command"`
	// Passed is set when files change: the command then passed both without the changes and with them.
	Passed bool `json:"passed"`
	Runs   int  `json:"runs"`
}

// Method is how a step moves a package, from the least invasive to the most.
type Method string

// The methods, in that order.
const (
	InRange  Method = "in-range"
	Direct   Method = "direct"
	Parent   Method = "parent"
	Override Method = "override"
)

// Step is the proven upgrade of one vulnerable version.
type Step struct {
	Lockfile string `json:"lockfile"`
	Name     string `json:"name"`
	From     string `json:"from"`
	// To is empty where the package is no longer needed.
	To     string `json:"to"`
	Method Method `json:"method"`
	// Major is set when the step takes some dependent to a new major version of what it asks for.
	Major bool `json:"major"`
	// Parents are the packages that were upgraded to make room.
	Parents []Upgrade `json:"parents"`
	// Family are the packages that had to move along, to keep peer ranges satisfied.
	Family []Upgrade `json:"family,omitempty"`
	// Edits are the changes to files other than the lockfile.
	Edits []Edit `json:"edits"`
	Note  string `json:"note,omitempty"`
	// Brings has the findings that a trade brings in.
	Brings []facts.Finding `json:"brings,omitempty"`
	fit.Result
}

// Upgrade is one package's move from a version to another. To is empty if it is no longer needed.
type Upgrade struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Edit is one value set in a manifest or a settings file.
type Edit struct {
	File string   `json:"file"`
	Path []string `json:"path"`
	// From is empty for an entry that is added.
	From string `json:"from"`
	To   string `json:"to"`
}

// Remaining is a finding that is left, and why.
type Remaining struct {
	Finding facts.Finding `json:"finding"`
	refusal.Refusal
}

// Problem is what stopped all work on one lockfile.
type Problem struct {
	Lockfile string `json:"lockfile"`
	refusal.Refusal
}

// File is one changed file, with a unified diff.
type File struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}
