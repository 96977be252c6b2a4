package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render/advice"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// StepKind is what it takes to clear a finding, as far as a scan can tell without a registry.
type StepKind int

const (
	StepMalware StepKind = iota
	StepFix
	StepMajor
	// StepPin is for Node.js and the package manager.
	StepPin
	// StepByHand is for what has a fixed version that fscan fix cannot move to.
	StepByHand
	StepNoFix
	StepGone
	StepPreexisting
)

// Step is one row of a plan: a count of findings, what to do about them, and the command.
type Step struct {
	Kind StepKind
	// Groups have only the findings of this step, the most urgent first.
	Groups []Group
	// Title is, for instance, "Major upgrade of pm2".
	Title string
	// Names are those of the affected packages, where the title leaves them unsaid.
	Names []string
	// Command may be empty. It is never to be cut.
	Command string

	// holder is the direct dependency that a major upgrade is named after.
	holder string
	// scanBlocks is set if any finding of the scan blocks, which makes it worth saying that some do not.
	scanBlocks bool
}

// Count is the number of the step's findings.
func (s Step) Count() (n int) {
	for _, g := range s.Groups {
		n += len(g.Findings)
	}
	return n
}

func (s Step) Blocks() bool { return slices.ContainsFunc(s.Groups, Group.Blocks) }

// Sentence is the title and a few of the names.
func (s Step) Sentence() string {
	const named = 3
	if len(s.Names) == 0 {
		return s.Title
	}
	return s.Title + ": " + SomeOf(s.Names, named)
}

// Stakes says what makes the step worth taking, such as "2 in use, 1 critical". It may be empty.
func (s Step) Stakes() string {
	if s.Kind == StepMalware {
		return ""
	}
	findings := FindingsIn(s.Groups)
	var parts []string
	add := func(words string, test func(facts.Finding) bool) {
		if n := lists.Count(findings, test); n > 0 {
			parts = append(parts, plaintext.Number(n)+" "+words)
		}
	}
	add("exploited", facts.IsExploited)
	add("in use", func(f facts.Finding) bool { return f.UsageTier() == facts.TierInUse })
	add("critical", func(f facts.Finding) bool { return f.Advisory.Severity == "critical" })
	if blocking := lists.Count(findings, facts.IsBlocking); s.scanBlocks && blocking < len(findings) && s.Kind != StepPreexisting {
		parts = append(parts, plaintext.Number(blocking)+" blocking")
	}
	if lists.Count(findings, facts.OnlyToolsLoad) == len(findings) {
		parts = append(parts, "only tools")
	}
	return strings.Join(parts, ", ")
}

// stepKinds returns the rule that gives each confirmed finding its kind of step.
func stepKinds(v *View) func(Entry) StepKind {
	isMalware := map[facts.PackageKey]bool{}
	for _, g := range v.Findings {
		isMalware[g.Findings[0].PackageKey()] = slices.ContainsFunc(g.Findings, facts.IsMalware)
	}
	return func(e Entry) StepKind {
		switch {
		case isMalware[e.PackageKey()]:
			return StepMalware
		case facts.IsPreexisting(*e.Finding):
			return StepPreexisting
		case facts.IsGone(*e.Finding) || len(e.Periods) > 0 && e.Upgrade == nil && e.FixedIn != "":
			return StepGone
		case !e.Clears():
			return StepNoFix
		case e.Package.Pin != "":
			return StepPin
		case len(e.Upgrade.CommandLines()) == 0 || e.Upgrade.FixCannotRun:
			return StepByHand
		case e.Upgrade.Major && !isFixedOnItsLine(e.Finding):
			return StepMajor
		}
		return StepFix
	}
}

// isFixedOnItsLine is true of a flaw that needs no major upgrade, though others of its package may.
func isFixedOnItsLine(f *facts.Finding) bool {
	installed, installedOK := semver.ParseLoose(f.Package.Version)
	fixed, fixedOK := semver.ParseLoose(f.FixedIn)
	return installedOK && fixedOK && installed.SameLine(fixed)
}

func newSteps(entries []Entry, kindOf func(Entry) StepKind) []Step {
	var steps []Step
	hasPreexisting := slices.ContainsFunc(entries, func(e Entry) bool { return kindOf(e) == StepPreexisting })
	for _, same := range lists.GroupBy(entries, kindOf) {
		switch kind := kindOf(same[0]); kind {
		case StepMajor:
			steps = append(steps, majorSteps(same)...)
		case StepFix:
			steps = append(steps, fixStep(same, hasPreexisting))
		default:
			steps = append(steps, stepWithoutCommand(kind, same))
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.Kind, b.Kind) })
	return steps
}

func packageNames(entries []Entry) []string {
	return lists.Distinct(lists.Map(entries, func(e Entry) string { return e.Package.Name }))
}

// fixStep names the packages of a small change, so that the fix is no wider than the change.
func fixStep(entries []Entry, hasPreexisting bool) Step {
	const longestFlags = 80
	step := Step{Kind: StepFix, Groups: groupEntries(entries), Command: "fscan fix"}
	step.Title = "Should clear with no major upgrade, by estimate"
	if flags := packageFlags(packageNames(entries)); hasPreexisting && len(flags) <= longestFlags {
		step.Command += flags
	}
	return step
}

func packageFlags(names []string) string {
	return strings.Join(lists.Map(names, func(name string) string {
		if strings.HasPrefix(name, "-") {
			return " " + plaintext.ShellWord("--package="+name)
		}
		return " --package " + plaintext.ShellWord(name)
	}), "")
}

func stepWithoutCommand(kind StepKind, entries []Entry) Step {
	step := Step{Kind: kind, Groups: groupEntries(entries), Names: packageNames(entries)}
	step.Title = map[StepKind]string{
		StepMalware:     "Malware. " + advice.IsolateFirst,
		StepPin:         "Edit the pinned version",
		StepByHand:      "Upgrade by hand",
		StepNoFix:       "No safe version known",
		StepGone:        "Only in past commits or on other refs",
		StepPreexisting: "Not new, and not blocking",
	}[kind]
	switch kind {
	case StepMalware:
		step.Names = nil // They lead Plan.Urgent.
	case StepPin:
		step.Names = lists.Map(step.Groups, func(g Group) string {
			return g.Findings[0].Package.Name + " to " + g.Target() + " at " + g.Findings[0].Location()
		})
	}
	return step
}

// majorSteps groups findings by the direct dependency that has to move. A finding that several
// lead to goes to the one that holds the most, and the packages of one scope count as one.
func majorSteps(entries []Entry) []Step {
	held := map[string]int{}
	for _, e := range entries {
		for _, family := range lists.Distinct(lists.Map(holdersOf(e), familyOf)) {
			held[family]++
		}
	}
	mainHolder := func(e Entry) string {
		return slices.MaxFunc(holdersOf(e), func(a, b string) int { return cmp.Compare(held[familyOf(a)], held[familyOf(b)]) })
	}
	families := lists.GroupBy(entries, func(e Entry) string { return familyOf(mainHolder(e)) })
	steps := lists.Map(families, func(same []Entry) Step { return majorStep(same, lists.Distinct(lists.Map(same, mainHolder))) })
	slices.SortStableFunc(steps, compareMajors)
	return steps
}

// holdersOf names the direct dependencies whose upgrade moves a package.
func holdersOf(e Entry) []string {
	if e.Package.Direct || len(e.Via) == 0 {
		return []string{e.Package.Name}
	}
	return e.Via
}

func familyOf(name string) string {
	scope, _, _ := strings.Cut(name, "/")
	return scope
}

func majorStep(entries []Entry, mainHolders []string) Step {
	const named = 2
	holders := lists.Distinct(slices.Concat(mainHolders, slices.Concat(lists.Map(entries, holdersOf)...)))
	names := packageNames(entries)
	step := Step{Kind: StepMajor, Groups: groupEntries(entries), Command: "fscan fix --major" + packageFlags(names), holder: holders[0]}
	step.Title = "Major upgrade of " + SomeOf(holders, named)
	switch {
	case !slices.ContainsFunc(entries, func(e Entry) bool { return e.Package.Direct }):
		// Only the registry knows which version of a holder brings the fix.
		step.Title = "May need a major upgrade of " + SomeOf(holders, named)
	case len(step.Groups) == 1:
		step.Title += ", " + entries[0].Package.Version + " → " + step.Groups[0].Target()
	}
	return step
}
