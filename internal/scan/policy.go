package scan

import (
	"fmt"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/notices"
)

// ignoreUse is an ignore that named a finding on a package, given as NAME@VERSION.
type ignoreUse struct {
	ignore *policy.Ignore
	on     string
	// isExcused is set if this ignore or anything else excuses the finding.
	isExcused bool
}

// applyPolicy gives each match its place in the report, and says whether it blocks.
func (s *Scanner) applyPolicy(in *inputs.Input, found matches) *part {
	result := &part{kind: in.Kind, policy: in.Policy.Summary(), uncertainIgnores: found.uncertainIgnores}
	result.Warnings, result.policyFile = found.warnings, in.PolicyFile()
	for _, p := range found.packages {
		reported := len(result.findings)
		for _, m := range p.matches {
			for _, ignore := range m.excuse.Matched {
				result.matchedIgnores = append(result.matchedIgnores, ignoreUse{ignore, p.name + "@" + p.version, m.isExcused()})
			}
			switch {
			case in.Policy.Omits(m.Finding), m.undecided && m.isExcused():
			case p.name == in.OwnManager.Package && p.version == in.OwnManager.Exact && !m.advisory.Malware:
				// Its pin has this finding, with the line to edit. Malware is told wherever it stands.
			case m.undecided:
				s.noteUndecided(m.Finding, m.advisory, &result.List)
			case in.Kind == inputs.Past && p.held == nil:
				// Another version of the file stands for this package.
			case m.isExcused():
				result.ignored = append(result.ignored, *m.Finding)
			case m.advisory.Unconfirmed:
				if s.options.EarlyWarnings == Block {
					s.judge(in, m.Finding)
				}
				result.earlyWarnings = append(result.earlyWarnings, *m.Finding)
			default:
				s.judge(in, m.Finding)
				result.findings = append(result.findings, *m.Finding)
			}
		}
		if len(result.findings) > reported && p.upgrade != nil {
			result.upgrades = append(result.upgrades, *p.upgrade)
		}
	}
	if in.IsNamedFile && in.Kind == inputs.Present && len(result.findings) > 0 && in.Policy.HeedsUsage() {
		result.Warn(facts.UsageNotRead, in.Path, 0, "is named by itself, so no source was read and "+
			"ignore-not-in-use and ignore-tools let nothing through; scan its folder instead")
	}
	return result
}

// judge says whether f blocks, and when it is due if it has a grace.
func (s *Scanner) judge(in *inputs.Input, f *facts.Finding) {
	f.Blocking = s.blocks(in.Policy, *f)
	// A grace is time to react to an advisory. It is not for what a change brings, nor for a search of the past.
	if (s.options.Since != "" && !f.Existing) || in.Kind == inputs.Past {
		return
	}
	onceMerged := *f
	onceMerged.Existing = false
	if due, waits := in.Policy.Due(f, s.advisories.now); (waits || f.Blocking) && in.Policy.Blocks(&onceMerged) {
		f.Due, f.Blocking = due, !waits
	}
}

func (s *Scanner) blocks(p policy.Policy, f facts.Finding) bool {
	f.Existing = f.Existing && !s.options.BlockExisting
	f.Traded = f.Traded && !s.options.BlockExisting
	return p.Blocks(&f)
}

func (s *Scanner) noteUndecided(f *facts.Finding, a advisories.Advisory, n *notices.List) {
	var ranges, patched []string
	for _, u := range a.Unreadable {
		ranges = append(ranges, fmt.Sprintf("%q", u.Text))
		patched = append(patched, u.Patched...)
	}
	remedy := "then upgrade or ignore it"
	if len(patched) > 0 {
		remedy = "then upgrade to a patched version (" + strings.Join(patched, ", ") + ") or ignore it"
	}
	message := fmt.Sprintf("%s may affect %s@%s, but its range cannot be read (%s); read it with fscan explain %[1]s, %[5]s",
		a.ID, f.Package.Name, f.Package.Version, strings.Join(ranges, ", "), remedy)
	if a.Unconfirmed && s.options.EarlyWarnings != Block {
		n.Warn(facts.UnreadableRange, f.Lockfile, f.Line, message)
	} else {
		n.Problem(facts.UnreadableRange, f.Lockfile, f.Line, message)
	}
}
