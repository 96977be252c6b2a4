// Package verdict holds what package usage finds, as values. Package render/evidence words them.
package verdict

import "github.com/fscan-dev/fscan/internal/facts"

// Verdict says whether a project's code meets the trigger of one advisory.
type Verdict struct {
	Status  facts.UsageStatus
	Reasons []Reason
	// Trigger and Workaround are the rule's own words.
	Trigger, Workaround string
	// Evidence starts with the line that decides the status.
	Evidence  []facts.Evidence
	TestsOnly bool
	// SeenInTests is set when tests meet the trigger, and whether other code does is unknown.
	SeenInTests bool
	// OwnInput is set when the flaw is reached only with the developer's own input.
	OwnInput bool
	// LoadedBy needs no rule. LoadedReason says why it is unknown.
	LoadedBy     facts.LoadedBy
	LoadedReason Reason
	// Ships is set for a development dependency that the app imports.
	Ships bool
}

// Settled reports whether the finding is in use, not in use, or loaded only by tools.
func (v Verdict) Settled() bool {
	return facts.Usage{Status: v.Status, LoadedBy: v.LoadedBy}.Settled()
}

// Reason says why a status is what it is. Its Code tells which other fields are set.
type Reason struct {
	Code            Code
	Subject, Detail string
	Dependents      []string
	Limit           int
}

// Code is the sort of a Reason.
type Code uint8

// The codes: first those of a decision, then what is lacking for one, then the doubts that a line raises.
const (
	None Code = iota
	Met
	OnlyTestsMeet
	TestsMeet  // a doubt follows it
	NotUsed    // the package Subject
	NoUseMeets // of the package Subject
	DependentsLeftOut
	ToolsLeftOut // Dependents, which the app cannot load

	Malware
	NoRule
	NotInSource
	RuleIsVague
	RuleOmitsPackage // Subject
	RuleIsUnsure     // Detail is the rule's own sentence
	NoSource
	NoWorkspace
	NotDeclared          // the package Subject
	InternalError        // Detail
	OutOfSteps           // past Limit
	UnmodelledDependents // Dependents use the package Subject

	FileNotParsed  // the file Subject, and Detail says why
	UseNotFollowed // of Subject
	OptionsNotFollowed
	RunByCommand
	RunByScript            // the package Subject
	LoadedByName           // the package Subject
	LookedUpByName         // the member Subject
	ComputedModule         // may be Subject
	GlobalOrComputedModule // may be Subject
	ComputedMember         // may be Subject
	ComputedKey            // may be Subject
	ValueNotKnown          // the option Subject comes from Detail
	MaybeSet               // the option Subject
	ObjectMayReturn        // of the package Subject
	ObjectHandedOn
	ObjectNotKnown // the one with the member Subject
	SeveralPlugins
	DependentMayMeet // the package Subject
	EffectOnLoad     // of the package Subject

	// Why it is not known who loads a package.
	NoAppSource       // in the folder Subject
	SourceUnread      // the file Subject, and Detail says why
	LibraryDependency // Subject
	NeverImported     // the production dependency Subject
	MayBeBundled      // Subject
	MayBeApp          // the file Subject
	NotInstalled      // the package Subject
	PackageMayLoad    // the package Subject
	UnknownLauncher   // the command Subject
)

// About returns the reason with that subject.
func (c Code) About(subject string) Reason { return Reason{Code: c, Subject: subject} }
