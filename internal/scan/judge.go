package scan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
	"github.com/fscan-dev/fscan/report"
)

// part is one lockfile's share of the report.
type part struct {
	lockfile                         report.Lockfile
	findings, ignored, earlyWarnings []*report.Finding
	upgrades                         []report.Upgrade
	notices
}

// judge matches the chosen part of a graph, plans on the whole, and applies policy.
func (s *scanner) judge(j *job, whole, chosen *lockfile.Graph) (*part, error) {
	p := &part{}
	p.lockfile = s.describeLockfile(j, chosen, &p.notices)
	known, err := s.advisoriesFor(chosen)
	if err != nil {
		return nil, err
	}
	results := matcher.Match(chosen, known)
	if len(results) == 0 {
		return p, nil
	}
	existing, err := s.debtOf(j, whole, &p.notices)
	if err != nil {
		return nil, err
	}
	needs, overrides := make([]upgrade.Need, len(results)), j.overrides(whole.Format)
	for i, result := range results {
		needs[i] = upgrade.Need{Name: result.Name, Version: result.Version, Known: confirmed(known[result.Name]), Overrides: overrides[result.Name]}
	}
	roots := rootsOf(whole)
	for i, step := range upgrade.Plan(whole, needs) {
		result, reported := results[i], len(p.findings)
		subject := report.Finding{
			Lockfile: j.path, Line: result.Line, Package: describePackage(result.Package),
			UpgradeTo: step.To, Workspaces: result.Workspaces, Paths: result.Paths,
		}
		for _, a := range result.Affected {
			f := s.finding(subject, a)
			f.Advice = advice(f, a, step)
			excused := j.policy.Excuse(f, roots, s.options.Now)
			f.Existing = existing.has(f, excused)
			switch {
			case j.policy.Omits(f):
			case excused:
				p.ignored = append(p.ignored, f)
			case a.Unconfirmed:
				f.Blocking = s.options.EarlyWarnings == Block && s.blocks(j, *f)
				p.earlyWarnings = append(p.earlyWarnings, f)
			default:
				f.Blocking = s.blocks(j, *f)
				p.findings = append(p.findings, f)
			}
		}
		for _, a := range result.Undecided {
			if f := s.finding(subject, a); !j.policy.Excuse(f, roots, s.options.Now) && !j.policy.Omits(f) {
				s.noteUndecided(f, a, &p.notices)
			}
		}
		if len(p.findings) > reported && step.To != "" {
			p.upgrades = append(p.upgrades, report.Upgrade{
				Lockfile: j.path, Name: result.Name, From: result.Version, To: step.To,
				Command: step.Command, Note: step.Note, Major: step.Major, Remaining: step.Remaining,
			})
		}
	}
	return p, nil
}

func rootsOf(g *lockfile.Graph) []policy.Root {
	roots := make([]policy.Root, len(g.Roots))
	for i, root := range g.Roots {
		roots[i] = policy.Root{Name: g.Packages[root].Name, Dir: g.Packages[root].Dir}
	}
	return roots
}

func (s *scanner) blocks(j *job, f report.Finding) bool {
	f.Existing = f.Existing && !s.options.BlockExisting
	return j.policy.Blocks(&f)
}

func (s *scanner) finding(f report.Finding, a advisories.Advisory) *report.Finding {
	f.FixedIn = a.FixedIn(f.Package.Version)
	f.Advisory = Describe(a, s.hasOSV)
	return &f
}

// Describe returns what a report says of an advisory. hasOSV is whether the
// database holds OSV's data.
func Describe(a advisories.Advisory, hasOSV bool) report.Advisory {
	described := report.Advisory{
		ID: a.ID, Aliases: a.Aliases, Severity: string(a.Severity), Score: a.Score, Vector: a.Vector, CWEs: a.CWEs,
		Summary: a.Summary, URL: a.URL, Sources: a.Sources, Malware: a.Malware, Exploited: a.Exploited, EPSS: a.EPSS,
		NotInOSV: hasOSV && !slices.Contains(a.Sources, "osv") && !slices.Equal(a.Sources, []string{"local"}),
	}
	if !a.Published.IsZero() {
		described.Published = a.Published.UTC().Format(time.DateOnly)
	}
	return described
}

func advice(f *report.Finding, a advisories.Advisory, step upgrade.Step) string {
	const rotate = ", then rotate every secret of the machines that installed it."
	name := f.Package.Name
	everyVersion := slices.ContainsFunc(a.Ranges, func(r advisories.Range) bool { return r.From == "" && r.To == "" })
	clears := step.To != "" && !slices.Contains(step.Remaining, a.ID)
	switch {
	case a.Unconfirmed:
		return "No second source confirms this report yet. Read it before you act on it."
	case a.Malware && clears:
		return "This version is malware. Move " + name + " to " + step.To + rotate
	case a.Malware && everyVersion:
		return "This package is malware. Remove " + name + rotate
	case a.Malware:
		return "This version is malware. Remove " + name + " or move to a version that the advisory does not name" + rotate
	case clears:
		return "Upgrade " + name + " to " + step.To + "."
	case f.FixedIn != "":
		return "Fixed in " + f.FixedIn + ", but other advisories affect that version."
	}
	return "No fix is known. Replace " + name + ", or ignore the advisory with a reason."
}

func (s *scanner) noteUndecided(f *report.Finding, a advisories.Advisory, n *notices) {
	var ranges, patched []string
	for _, u := range a.Unreadable {
		ranges, patched = append(ranges, fmt.Sprintf("%q", u.Text)), append(patched, u.Patched...)
	}
	remedy := "then upgrade or ignore it"
	if len(patched) > 0 {
		remedy = "then upgrade to a patched version (" + strings.Join(patched, ", ") + ") or ignore it"
	}
	message := fmt.Sprintf("%s may affect %s@%s, but its range cannot be read (%s); read it with fscan explain %[1]s, %[5]s",
		a.ID, f.Package.Name, f.Package.Version, strings.Join(ranges, ", "), remedy)
	if a.Unconfirmed && s.options.EarlyWarnings != Block {
		n.warn("unreadable-range", f.Lockfile, f.Line, message)
	} else {
		n.problem("unreadable-range", f.Lockfile, f.Line, message)
	}
}
