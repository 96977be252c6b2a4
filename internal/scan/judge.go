package scan

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// verdict is one lockfile's share of the report.
type verdict struct {
	input *input
	// lockfile is nil for one that the change removes.
	lockfile                         *facts.Lockfile
	findings, ignored, earlyWarnings []facts.Finding
	upgrades                         []facts.Upgrade
	// Under Options.Since, predecessors names the ref's lockfiles that it was compared with.
	predecessors []string
	changes      []facts.Change
	cleared      []facts.Finding
	// The ignores that named a finding, and those about an advisory that was left out.
	matchedIgnores   []ignoreUse
	uncertainIgnores []*policy.Ignore
	notices
}

// ignoreUse is an ignore that named a finding on a package, given as NAME@VERSION.
type ignoreUse struct {
	ignore *policy.Ignore
	on     string
}

// judge gives its verdict on a graph that was read from files, without usage evidence.
func (s *Scanner) judge(in *input, files fs.FS, v view) (*verdict, error) {
	found, err := s.match(in, v)
	if err != nil {
		return nil, err
	}
	return s.conclude(in, files, v, found, nil), nil
}

// judgeFully also reads the project's source, and compares with the ref if there is one.
func (s *Scanner) judgeFully(ctx context.Context, in *input, changed Overlay, v view) (*verdict, error) {
	found, err := s.match(in, v)
	if err == nil && s.readsSource(in, v.whole) {
		err = s.addUsageFromDisk(ctx, in, changed, v.chosen, found)
	}
	var before findingsBefore
	if err == nil && v.compared {
		before, err = s.matchBefore(ctx, in, v.before, found)
	}
	if err != nil {
		return nil, err
	}
	result := s.conclude(in, s.options.folder(in.root, changed), v, found, before)
	if in.target.isFile && !in.target.isLoose && len(result.findings) > 0 && in.policy.Summary().IgnoreNotInUse {
		result.warn(facts.UsageNotRead, in.path, 0, "is named by itself, so no source was read and ignore-not-in-use lets nothing through; "+
			"scan its folder instead")
	}
	if v.compared {
		s.reviewChange(in, v, result)
		result.cleared = before.clearedBy(in, found)
		for _, old := range v.before {
			result.predecessors = append(result.predecessors, old.Path)
		}
	}
	return result, nil
}

// conclude plans the upgrades, on the whole graph, and applies policy to the matches.
func (s *Scanner) conclude(in *input, files fs.FS, v view, found matches, before findingsBefore) *verdict {
	result := &verdict{input: in, uncertainIgnores: found.uncertainIgnores, notices: notices{warnings: found.warnings}}
	result.lockfile = s.describeLockfile(in, v, &result.notices)
	for i, step := range plan(files, v.whole, found.packages) {
		reported := len(result.findings)
		for _, m := range found.packages[i].matches {
			m.UpgradeTo, m.Advice, m.Existing = step.To, step.Advice(m.advisory), before.has(m)
			if version, other := step.Obstacle(m.advisory); other != nil {
				m.Obstacle = &facts.Obstacle{Version: version, Advisory: other.ID, Severity: string(other.Severity), Malware: other.Malware}
			}
			s.decide(in.policy, m, result)
		}
		if len(result.findings) > reported && step.To != "" {
			result.upgrades = append(result.upgrades, facts.Upgrade{
				Lockfile: in.path, Name: step.Name, From: step.From, To: step.To, Major: step.Major, Remaining: step.Remaining,
				Command: step.Command, Commands: step.Commands, ByFix: step.ByFix, Note: step.Note,
			})
		}
	}
	return result
}

// plan returns a step for each package.
func plan(files fs.FS, g *lockfile.Graph, packages []matchedPackage) []upgrade.Step {
	if len(packages) == 0 {
		return nil
	}
	needs := make([]upgrade.Need, len(packages))
	for i, p := range packages {
		needs[i] = upgrade.Need{Name: p.name, Version: p.version, Known: confirmed(p.known)}
	}
	return upgrade.Plan(files, g, needs)
}

// decide puts a match in its place in the verdict.
func (s *Scanner) decide(p policy.Policy, m match, result *verdict) {
	for _, ignore := range m.excuse.Matched {
		result.matchedIgnores = append(result.matchedIgnores, ignoreUse{ignore, m.Package.Name + "@" + m.Package.Version})
	}
	judged := *m.Finding
	judged.Existing = judged.Existing && !s.options.BlockExisting
	switch {
	case p.Omits(m.Finding), m.undecided && m.isExcused():
	case m.undecided:
		s.noteUndecided(m.Finding, m.advisory, &result.notices)
	case m.isExcused():
		result.ignored = append(result.ignored, *m.Finding)
	case m.advisory.Unconfirmed:
		m.Blocking = s.options.EarlyWarnings == Block && p.Blocks(&judged)
		result.earlyWarnings = append(result.earlyWarnings, *m.Finding)
	default:
		m.Blocking = p.Blocks(&judged)
		result.findings = append(result.findings, *m.Finding)
	}
}

func (s *Scanner) noteUndecided(f *facts.Finding, a advisories.Advisory, n *notices) {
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
		n.warn(facts.UnreadableRange, f.Lockfile, f.Line, message)
	} else {
		n.problem(facts.UnreadableRange, f.Lockfile, f.Line, message)
	}
}
