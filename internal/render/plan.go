package render

import (
	"cmp"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Plan is what to do about a scan, in few lines. It is empty if there are no findings.
type Plan struct {
	// Urgent has the packages that are malware, exploited or in use. Their findings are in Steps too.
	Urgent []Urgent
	// Steps hold every finding once, so their counts add up to the verdict's. They are in the order of their kinds.
	Steps []Step
	// Where says where to run the commands, unless that is the working directory.
	Where string
}

// Urgent is a package that must not be missed, with only the findings that make it so.
type Urgent struct {
	Group
	// Why is "malware", "exploited" or "in use".
	Why string
	// Place is the project's line that meets the flaw, or else the lockfile's entry.
	Place string
	// Way says in a word or two which step deals with its most urgent finding.
	Way string
}

func newPlan(v *View) Plan {
	entries := EntriesIn(v.Findings)
	kindOf := stepKinds(v)
	steps := newSteps(entries, kindOf)
	for i := range steps {
		steps[i].scanBlocks = slices.ContainsFunc(v.Findings, Group.Blocks)
	}
	urgent := v.Select(func(e Entry) bool { return e.Tier() <= facts.TierInUse })
	plan := Plan{Steps: steps, Urgent: lists.Map(urgent, func(g Group) Urgent { return newUrgent(g, kindOf(g.Entries()[0])) })}
	if slices.ContainsFunc(steps, func(s Step) bool { return s.Command != "" }) {
		plan.Where = whereToRun(v.Report.Lockfiles)
	}
	return plan
}

func newUrgent(g Group, kind StepKind) Urgent {
	f := &g.Findings[0]
	u := Urgent{Group: g, Why: "in use", Way: wayOut(g, kind)}
	if f.Tier() < facts.TierInUse {
		u.Why = WorstOf(g.Findings)
	}
	if line, inUse := f.DecidingLine(); inUse && !f.Advisory.Malware {
		u.Place = line.Location()
	} else if !g.Alone {
		u.Place = f.Location()
	}
	return u
}

func wayOut(g Group, kind StepKind) string {
	switch {
	case kind == StepFix:
		return "fscan fix"
	case kind == StepMajor:
		return "major upgrade"
	case kind == StepGone || facts.IsGone(g.Findings[0]):
		return "not in today's lockfile"
	case kind != StepNoFix && g.Target() != "":
		return "move to " + g.Target()
	case kind == StepMalware:
		return "remove it"
	}
	return "no fix"
}

func whereToRun(lockfiles []facts.Lockfile) string {
	folders := lists.Distinct(lists.Map(lockfiles, func(l facts.Lockfile) string { return path.Dir(l.Path) }))
	switch {
	case len(folders) > 1:
		return "Run the commands in the folder that you scanned."
	case len(folders) == 1 && folders[0] != ".":
		return "Run the commands in " + folders[0] + "."
	}
	return ""
}

// MostMajors is how many major upgrades anyone would weigh at once.
const MostMajors = 6

// FewSteps returns the steps with only that many major upgrades apart. One step stands for the others.
func (p Plan) FewSteps(mostMajors int) []Step {
	isMajor := func(s Step) bool { return s.Kind == StepMajor }
	majors := lists.Count(p.Steps, isMajor)
	if majors <= mostMajors {
		return p.Steps
	}
	first := slices.IndexFunc(p.Steps, isMajor)
	folded := p.Steps[first+mostMajors : first+majors]
	noun := "more major upgrade"
	if mostMajors == 0 {
		noun = "major upgrade"
	}
	rest := Step{
		Kind:       StepMajor,
		Groups:     slices.Concat(lists.Map(folded, func(s Step) []Group { return s.Groups })...),
		Title:      plaintext.Count(len(folded), noun),
		Names:      lists.Distinct(lists.Map(folded, func(s Step) string { return s.holder })),
		Command:    "fscan fix --major",
		scanBlocks: folded[0].scanBlocks,
	}
	return slices.Concat(p.Steps[:first+mostMajors], []Step{rest}, p.Steps[first+majors:])
}

// compareMajors puts first the upgrades that hold something urgent, then those that hold the most.
func compareMajors(a, b Step) int {
	isUrgent := func(s Step) bool { return s.Groups[0].Tier() <= facts.TierInUse }
	return cmp.Or(facts.TrueFirst(isUrgent(a), isUrgent(b)), facts.TrueFirst(a.Blocks(), b.Blocks()), cmp.Compare(b.Count(), a.Count()))
}
