// Package scan is the pipeline: select, read, match, plan, apply policy, assemble.
//
// Select settles what is to be read, so that bad usage fails before any download. A
// Selection can be listed as it is. Open adds the advisories, to scan it. Lockfiles are
// read through fs.FS, which is the disk, a commit, or the disk under an Overlay.
package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// Scanner is a selection and the advisories to scan it with.
type Scanner struct {
	*Selection
	advisories *Advisories
	// KeepProjects makes a Result keep every graph.
	KeepProjects bool
}

// Open selects the lockfiles, then opens the advisories. The caller must Close the result.
func Open(ctx context.Context, options Options) (*Scanner, error) {
	selection, err := Select(ctx, options)
	if err != nil {
		return nil, err
	}
	known, err := OpenAdvisories(ctx, options)
	if err != nil {
		selection.Close()
		return nil, err
	}
	return &Scanner{Selection: selection, advisories: known}, nil
}

// Close releases the database and the git processes.
func (s *Scanner) Close() {
	s.Selection.Close()
	s.advisories.Close()
}

// Result is a report and, if asked for, the projects that it is about.
type Result struct {
	Report   *report.Report
	Projects []Project
}

// Project is one lockfile that was scanned.
type Project struct {
	// Path is the lockfile's name in the report; File is its absolute path.
	Path, File string
	// Graph is whole, even where the scan is narrowed to some workspaces.
	Graph *lockfile.Graph

	scanner *Scanner
	input   *input
}

// Advisories returns the confirmed advisories of a package, as the scan saw them.
func (p Project) Advisories(name string) ([]advisories.Advisory, error) {
	known, err := p.scanner.advisories.lookUp(name)
	return confirmed(known.counted), err
}

// Judge reads the project again with some files changed, and reports on it alone.
func (p Project) Judge(ctx context.Context, changed Overlay) (*lockfile.Graph, *report.Report, error) {
	files := changed.folder(p.input.target.dir)
	g, err := lockfile.Read(files, p.input.name)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	var verdicts []*verdict
	if v := p.scanner.view(p.input, g); v.chosen != nil {
		result, err := p.scanner.judge(p.input, files, v)
		if err != nil {
			return nil, nil, err
		}
		verdicts = append(verdicts, result)
	}
	return g, p.scanner.assemble(verdicts, p.scanner.gaps(p.input, g)), nil
}

// Scan matches the selection against the advisories. It fails if no lockfile could
// be read or the database is damaged; lesser faults are problems in the report.
func (s *Scanner) Scan(ctx context.Context, changed Overlay) (*Result, error) {
	verdicts := make([]*verdict, len(s.inputs))
	projects := make([]Project, len(s.inputs))
	n, err := s.each(ctx, changed, func(i int, v view) (err error) {
		in := s.inputs[i]
		if s.KeepProjects {
			projects[i] = Project{Path: in.path, File: in.file(), Graph: v.whole, scanner: s, input: in}
		}
		verdicts[i], err = s.judge(in, changed.folder(in.target.dir), v)
		return err
	})
	if err != nil {
		return nil, err
	}
	verdicts = slices.DeleteFunc(verdicts, func(v *verdict) bool { return v == nil })
	r := s.assemble(verdicts, n)
	r.Warnings = ordered(append(r.Warnings, s.ignoreWarnings(verdicts, r.Complete)...))
	return &Result{Report: r, Projects: slices.DeleteFunc(projects, func(p Project) bool { return p.Graph == nil })}, nil
}

// ignoreWarnings tells of the ignores that have expired or are unused.
func (s *Scanner) ignoreWarnings(verdicts []*verdict, complete bool) []report.Notice {
	// A lockfile that is named by itself may be under a policy that serves others too.
	borrowsPolicy := slices.ContainsFunc(s.targets, func(t *target) bool { return t.isFile && t.dir != s.options.Dir })
	tally := policy.Tally{
		Matched: map[*policy.Ignore][]string{}, Uncertain: map[*policy.Ignore]bool{},
		SawEverything: complete && len(s.options.Workspaces) == 0 && !borrowsPolicy,
	}
	for _, v := range verdicts {
		for _, use := range v.matchedIgnores {
			tally.Matched[use.ignore] = append(tally.Matched[use.ignore], use.on)
		}
		for _, ignore := range v.uncertainIgnores {
			tally.Uncertain[ignore] = true
		}
	}
	var warnings []report.Notice
	for _, file := range s.policies {
		warnings = append(warnings, file.inForce.Warnings(tally, file.editable, s.advisories.now)...)
	}
	return warnings
}

func (s *Scanner) assemble(verdicts []*verdict, n notices) *report.Report {
	r := &report.Report{SchemaVersion: report.SchemaVersion, Policy: s.targets[0].policy.Summary()}
	r.Policy.Since = s.options.Since
	r.Policy.Changes = slices.Compact(slices.Sorted(slices.Values(s.policyChanges)))
	r.Database = s.advisories.describeSources(&n)
	var findings, ignored, earlyWarnings []*report.Finding
	for _, v := range verdicts {
		r.Lockfiles, r.Upgrades = append(r.Lockfiles, v.lockfile), append(r.Upgrades, v.upgrades...)
		findings, ignored = append(findings, v.findings...), append(ignored, v.ignored...)
		earlyWarnings = append(earlyWarnings, v.earlyWarnings...)
		n.include(v.notices)
	}
	r.Findings, r.Ignored, r.EarlyWarnings = byUrgency(findings), byUrgency(ignored), byUrgency(earlyWarnings)
	r.Warnings, r.Problems = ordered(n.warnings), ordered(n.problems)
	r.Complete = len(r.Problems) == 0
	return r
}

func byUrgency(all []*report.Finding) []report.Finding {
	slices.SortFunc(all, func(a, b *report.Finding) int {
		if c := cmp.Or(
			cmp.Compare(urgency(b), urgency(a)), severity.Compare(a.Advisory.Severity, b.Advisory.Severity),
			cmp.Compare(b.Advisory.EPSS, a.Advisory.EPSS), cmp.Compare(b.Advisory.Score, a.Advisory.Score),
			strings.Compare(a.Lockfile, b.Lockfile), strings.Compare(a.Package.Name, b.Package.Name),
		); c != 0 {
			return c
		}
		return cmp.Or(semver.Order(a.Package.Version, b.Package.Version), strings.Compare(a.Advisory.ID, b.Advisory.ID))
	})
	findings := make([]report.Finding, len(all))
	for i, f := range all {
		findings[i] = *f
	}
	return findings
}

// urgency is higher for what should be dealt with first, whatever its severity.
func urgency(f *report.Finding) int {
	rank := 0
	for _, pressing := range []bool{f.Package.Scope != string(lockfile.Dev), f.Advisory.Malware, f.Advisory.Exploited} {
		if rank *= 2; pressing {
			rank++
		}
	}
	return rank
}
