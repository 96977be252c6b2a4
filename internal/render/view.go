// Package render turns the facts of a report into words. View is the one arrangement
// of them, which console, markdown and html each lay out.
package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// View is a report as people read it: ordered, grouped and worded. A format only
// chooses how much of it to show, and escapes it.
type View struct {
	// Report is for the values that need no arranging, such as the lockfiles.
	Report *facts.Report
	// Now is the time of the scan, or zero.
	Now time.Time

	Title   string
	Verdict Verdict
	// DataAge says how old the advisories are.
	DataAge string
	// Policies say what fails the scan. There are several only if lockfiles differ.
	Policies []string
	// Since is the git ref that the scan compared with, shortened.
	Since string
	// Caveats say what the scan cannot show.
	Caveats []string

	// Findings, EarlyWarnings and Ignored are by package, the most urgent first.
	Findings      []Group
	EarlyWarnings []Group
	Ignored       []Group
	Plan          Plan
	// MostFindingsVia names the direct dependency that brings the most, if one stands out.
	MostFindingsVia string

	// Projects are worst first. With ManyProjects the report opens with them, and
	// with AffectedPackages.
	Projects         []Project
	ManyProjects     bool
	AffectedPackages []AffectedPackage

	// Due is when a grace or an ignore ends next, and whose it is.
	Due Due

	Review Review
	// ReviewLeads is set for a change that brings no finding, and so is best told by what it does.
	ReviewLeads bool

	Problems []NoticeGroup
	// Warnings have those of a kind folded into one.
	Warnings []NoticeGroup
}

// NewView arranges r, and leaves it unchanged. now may be zero.
func NewView(r *facts.Report, now time.Time) *View {
	nothingNew := lists.Count(r.Findings, facts.IsPreexisting) == len(r.Findings)
	v := &View{
		Report:          r,
		Now:             now,
		Verdict:         NewVerdict(r),
		DataAge:         DataAge(r, now),
		Policies:        PolicySentences(r),
		Since:           ShortRef(r.Policy.Since),
		Caveats:         caveats(r),
		Findings:        GroupsOfKind(r, Confirmed),
		EarlyWarnings:   GroupsOfKind(r, EarlyWarning),
		Ignored:         GroupsOfKind(r, Ignored),
		MostFindingsVia: MostFindingsVia(r),
		Projects:        projectRows(r),
		Due:             r.Due,
		Review:          NewReview(r),
		ReviewLeads:     nothingNew && !slices.ContainsFunc(r.Findings, facts.IsMalware),
		Problems:        UnfoldedNotices(r.Problems),
		Warnings:        FoldNotices(r.Warnings),
	}
	v.Title = scanTitle(r.Lockfiles, len(v.Projects))
	v.Plan = newPlan(v)
	// A review of a change opens with the projects only if the change brings findings.
	isQuietReview := v.Since != "" && nothingNew
	v.ManyProjects = len(v.Projects) > FewProjects && !isQuietReview
	if v.ManyProjects {
		v.AffectedPackages = affectedPackages(v.Findings)
	}
	return v
}

// ReviewComesFirst is true where the plan would be empty, or would push a flagged change or malware out of sight.
func (v *View) ReviewComesFirst() bool { return v.ReviewLeads || len(v.Review.Leading) > 0 }

// Select regroups the confirmed findings that pass the test, in their order.
func (v *View) Select(test func(Entry) bool) []Group {
	entries, _ := lists.Partition(EntriesIn(v.Findings), test)
	return groupEntries(entries)
}

// EntriesIn lists the findings of all the groups, the most urgent first.
func EntriesIn(groups []Group) []Entry {
	entries := slices.Concat(lists.Map(groups, Group.Entries)...)
	slices.SortStableFunc(entries, func(a, b Entry) int { return facts.CompareUrgency(a.Finding, b.Finding) })
	return entries
}

// FindingsIn lists the findings of all the groups.
func FindingsIn(groups []Group) []facts.Finding {
	return slices.Concat(lists.Map(groups, func(g Group) []facts.Finding { return g.Findings })...)
}

// scanTitle names what was scanned: a project or two, or how many there are.
func scanTitle(lockfiles []facts.Lockfile, projects int) string {
	names := lists.Distinct(lists.Map(lockfiles, func(l facts.Lockfile) string { return cmp.Or(l.Project, l.Path) }))
	if len(names) > FewProjects {
		return plaintext.Count(projects, "project")
	}
	return SomeOf(names, FewProjects)
}

func caveats(r *facts.Report) []string {
	var caveats []string
	unchecked, _ := lists.Partition(r.Lockfiles, func(l facts.Lockfile) bool { return l.Unchecked() > 0 })
	sboms := lists.Count(unchecked, facts.Lockfile.IsSBOM)
	if sboms < len(unchecked) {
		caveats = append(caveats, "Folder, git, tarball, bundled and JSR entries are not checked; fscan list shows them.")
	}
	if sboms > 0 {
		caveats = append(caveats, "Components that are not from an npm registry are not checked.")
	}
	if slices.ContainsFunc(r.Findings, facts.IsWaiting) && !r.KnowsExploited() {
		caveats = append(caveats, "The source kev is missing, so a flaw that is being exploited may be in its grace.")
	}
	if r.OnlyUnusedBlocks() {
		caveats = append(caveats, "Only findings that are not in use block; --ignore-not-in-use lets those through.")
	} else if r.OnlyToolsBlock() {
		caveats = append(caveats, "Only findings that tools alone load block; --ignore-tools lets those through.")
	}
	return caveats
}
