package fix

import (
	"maps"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/report"
)

// Result is what a run did, or would do. Its JSON form is a contract: fields are
// only ever added. Paths are relative to the working directory.
type Result struct {
	SchemaVersion int  `json:"schemaVersion"`
	DryRun        bool `json:"dryRun"`
	// Written is set when the project's files were changed.
	Written   bool             `json:"written"`
	Steps     []Step           `json:"steps"`
	Fixed     []report.Finding `json:"fixed"`
	Remaining []Remaining      `json:"remaining"`
	// Changes lists every package whose locked versions differ, those that the steps brought along included.
	Changes []Change `json:"changes"`
	Files   []File   `json:"files"`
	// Scan is the scan of the result.
	Scan *report.Report `json:"scan"`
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
	// Edits are the changes to files other than the lockfile.
	Edits []Edit `json:"edits"`
	Note  string `json:"note,omitempty"`
}

// Upgrade is one package's move from a version to another.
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
	Finding report.Finding `json:"finding"`
	refusal.Refusal
}

// Change lists the versions of a package that left a lockfile and those that came.
type Change struct {
	Lockfile string   `json:"lockfile"`
	Name     string   `json:"name"`
	From     []string `json:"from"`
	To       []string `json:"to"`
}

// File is one changed file, with a unified diff.
type File struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

// step describes what a successful attempt did for one need.
func (a *attempt) step(n need) Step {
	p := a.plans[n.PackageID]
	step := Step{Lockfile: a.project.Path, Name: n.Name, From: n.Version, To: successor(a.current, a.state, n.PackageID), Method: InRange, Note: p.note}
	methods := []Method{InRange, Direct, Parent, Override}
	atLeast := func(method Method) {
		step.Method = methods[max(slices.Index(methods, method), slices.Index(methods, step.Method))]
	}
	for _, m := range mergeMoves(p.moves) {
		// Another need may have taken the same edge higher.
		for _, other := range a.moves {
			if other.Edge() == m.Edge() && isBelow(m.To, other.To) {
				m = other
			}
		}
		step.Major = step.Major || upgrade.IsMajor(m.From.Version, m.To) || majorTaken(a.current.graph, a.state.graph, m.From) != ""
		if parent := (Upgrade{m.From.Name, m.From.Version, m.To}); m.From.Name != n.Name {
			atLeast(Parent)
			if !slices.Contains(step.Parents, parent) {
				step.Parents = append(step.Parents, parent)
			}
		}
		if entry, ok, _ := a.entryFor(m); ok {
			change := Edit{File: path.Join(path.Dir(a.project.Path), entry.File), Path: entry.Path, From: m.Spec, To: entry.Value}
			atLeast(Direct)
			if m.Forced {
				change.From = ""
				atLeast(Override)
			}
			step.Edits = append(step.Edits, change)
		}
	}
	return step
}

// successor returns the lowest version that the dependents of id, or their own
// successors, now have in its place. It is empty if they no longer need it.
func successor(before, after *state, id manager.PackageID) (version string) {
	parents := map[manager.PackageID]bool{}
	replaced := map[string]bool{}
	for _, d := range before.edgesTo(id) {
		from := &before.graph.Packages[d.From]
		parent := manager.PackageID{Name: from.Name, Version: from.Version}
		parents[parent] = true
		replaced[parent.Name] = replaced[parent.Name] || !after.has(parent)
	}
	for _, from := range after.graph.Packages {
		parent := manager.PackageID{Name: from.Name, Version: from.Version}
		if !parents[parent] && !replaced[parent.Name] {
			continue
		}
		for _, d := range from.Dependencies {
			to := &after.graph.Packages[d.To]
			if to.Name == id.Name && isBelow(id.Version, to.Version) && (version == "" || isBelow(to.Version, version)) {
				version = to.Version
			}
		}
	}
	return version
}

// fixedFindings returns the findings of before that are gone, not just moved to another version.
func fixedFindings(before, after *state) []report.Finding {
	surplus := countFlaws(before.findings)
	for f, count := range countFlaws(after.findings) {
		surplus[f] -= count
	}
	var fixed []report.Finding
	// Of two versions with one flaw, it is the one whose line still has it that is not fixed.
	taken := make([]bool, len(before.findings))
	for _, lenient := range []bool{false, true} {
		for i := range before.findings {
			f := &before.findings[i]
			carried := slices.ContainsFunc(after.findings, func(other report.Finding) bool {
				return flawOf(&other) == flawOf(f) && !upgrade.IsMajor(f.Package.Version, other.Package.Version)
			})
			gone := !slices.ContainsFunc(after.findings, func(other report.Finding) bool {
				return flawOf(&other) == flawOf(f) && idOf(&other) == idOf(f)
			})
			if !taken[i] && gone && surplus[flawOf(f)] > 0 && (lenient || !carried) {
				taken[i] = true
				surplus[flawOf(f)]--
			}
		}
	}
	for i, f := range before.findings {
		if taken[i] {
			fixed = append(fixed, f)
		}
	}
	return fixed
}

func changes(lockfile string, before, after *state) []Change {
	from, to := versionsOnlyIn(before, after), versionsOnlyIn(after, before)
	names := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	slices.Sort(names)
	var all []Change
	for _, name := range slices.Compact(names) {
		all = append(all, Change{Lockfile: lockfile, Name: name, From: from[name], To: to[name]})
	}
	return all
}
