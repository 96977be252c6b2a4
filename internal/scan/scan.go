package scan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// EarlyWarnings says what to do with advisories that only the limbo source has.
type EarlyWarnings string

// The zero value leaves them out.
const (
	Warn  EarlyWarnings = "warn"
	Block EarlyWarnings = "block"
)

// Options says which advisories count, and what the result must hold.
type Options struct {
	Database *advisories.Database
	Now      time.Time
	// AsOf, if set, is the start of the last day whose advisories are used.
	AsOf          time.Time
	EarlyWarnings EarlyWarnings
	// A Required source that is absent or older than MaxAge is a problem.
	Required []string
	MaxAge   time.Duration
	// SyncErrors says why each source's refresh failed, if it did.
	SyncErrors map[string]string
	// BlockExisting lets findings block although the ref of Scope.Since had them.
	BlockExisting bool
	// Components lists every package in the report; Projects keeps the graphs.
	Components, Projects bool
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

	scanner *scanner
	job     *job
}

// Advisories returns the confirmed advisories of a package, as the scan saw them.
func (p Project) Advisories(name string) ([]advisories.Advisory, error) {
	known, err := p.scanner.lookUp(name)
	return confirmed(known), err
}

// Judge reports on g alone, as if it were the project's lockfile, under the same
// policy and advisories.
func (p Project) Judge(g *lockfile.Graph) (*report.Report, error) {
	var parts []*part
	if chosen, _ := p.scanner.narrow(p.job, g); chosen != nil {
		judged, err := p.scanner.judge(p.job, g, chosen)
		if err != nil {
			return nil, err
		}
		parts = append(parts, judged)
	}
	return p.scanner.assemble(parts, p.scanner.gaps(p.job, g)), nil
}

// Replace makes later scans of the selection take g for the project's lockfile.
func (p Project) Replace(g *lockfile.Graph) { p.job.replacement = g }

// scanner is one scan of a selection.
type scanner struct {
	*Selection
	options Options
	cache   lookupCache
	hasOSV  bool
}

// Scan matches the selection against the advisories. It fails if no lockfile could
// be read or the database is damaged; lesser faults are problems in the report.
func (s *Selection) Scan(options Options) (*Result, error) {
	scanner := &scanner{Selection: s, options: options}
	scanner.hasOSV = slices.ContainsFunc(options.Database.Sources(), func(source advisories.Source) bool {
		return source.Name == "osv" && !source.UpdatedAt.IsZero()
	})
	parts := make([]*part, len(s.jobs))
	projects := make([]Project, len(s.jobs))
	n, err := s.each(func(i int, whole, chosen *lockfile.Graph) (err error) {
		j := s.jobs[i]
		if options.Projects {
			projects[i] = Project{Path: j.path, File: j.file(), Graph: whole, scanner: scanner, job: j}
		}
		parts[i], err = scanner.judge(j, whole, chosen)
		return err
	})
	if err != nil {
		return nil, err
	}
	r := scanner.assemble(slices.DeleteFunc(parts, func(p *part) bool { return p == nil }), n)
	// Only a scan of whole folders can tell that an ignore is unused.
	sawEverything := r.Complete && len(s.scope.Workspaces) == 0 &&
		!slices.ContainsFunc(s.jobs, func(j *job) bool { return j.target.isFile && j.target.dir != s.scope.Dir })
	for _, p := range s.policies {
		r.Warnings = append(r.Warnings, p.Warnings(options.Now, sawEverything)...)
	}
	r.Warnings = ordered(r.Warnings)
	return &Result{Report: r, Projects: slices.DeleteFunc(projects, func(p Project) bool { return p.Graph == nil })}, nil
}

func (s *scanner) assemble(parts []*part, n notices) *report.Report {
	r := &report.Report{SchemaVersion: report.SchemaVersion, Policy: s.targets[0].policy.Summary()}
	r.Policy.Since = s.scope.Since
	r.Policy.Changes = slices.Compact(slices.Sorted(slices.Values(s.changes)))
	r.Database = s.describeSources(&n)
	for _, p := range parts {
		r.Lockfiles = append(r.Lockfiles, p.lockfile)
		r.Upgrades = append(r.Upgrades, p.upgrades...)
		n.include(p.notices)
	}
	r.Findings = gather(parts, func(p *part) []*report.Finding { return p.findings })
	r.Ignored = gather(parts, func(p *part) []*report.Finding { return p.ignored })
	r.EarlyWarnings = gather(parts, func(p *part) []*report.Finding { return p.earlyWarnings })
	r.Warnings, r.Problems = ordered(n.warnings), ordered(n.problems)
	r.Complete = len(r.Problems) == 0
	return r
}

func gather(parts []*part, of func(*part) []*report.Finding) []report.Finding {
	var all []*report.Finding
	for _, p := range parts {
		all = append(all, of(p)...)
	}
	slices.SortFunc(all, byUrgency)
	findings := make([]report.Finding, len(all))
	for i, f := range all {
		findings[i] = *f
	}
	return findings
}

func byUrgency(a, b *report.Finding) int {
	if c := cmp.Or(cmp.Compare(urgency(b), urgency(a)), cmp.Compare(b.Advisory.EPSS, a.Advisory.EPSS), cmp.Compare(b.Advisory.Score, a.Advisory.Score)); c != 0 {
		return c
	}
	if c := cmp.Or(strings.Compare(a.Lockfile, b.Lockfile), strings.Compare(a.Package.Name, b.Package.Name)); c != 0 {
		return c
	}
	return cmp.Or(semver.Order(a.Package.Version, b.Package.Version), strings.Compare(a.Advisory.ID, b.Advisory.ID))
}

// urgency is higher for what should be dealt with first.
func urgency(f *report.Finding) int {
	rank := 0
	for _, pressing := range []bool{f.Package.Scope != string(lockfile.Dev), f.Advisory.Malware, f.Advisory.Exploited} {
		if rank *= 2; pressing {
			rank++
		}
	}
	severities := []string{"unknown", "low", "medium", "high", "critical"}
	return rank*len(severities) + slices.Index(severities, f.Advisory.Severity)
}
