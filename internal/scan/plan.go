package scan

import (
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render/advice"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// plan gives each package its upgrade, on the whole graph, and each match its advice.
func (s *Scanner) plan(in *inputs.Input, found matches) {
	if len(found.packages) == 0 {
		return
	}
	needs := make([]upgrade.Need, len(found.packages))
	for i, p := range found.packages {
		needs[i] = upgrade.Need{Name: p.name, Version: p.version, Known: confirmed(p.known), Supported: s.supportedLines(in)}
	}
	for i, step := range upgrade.Plan(in.Files, in.Whole, needs) {
		p := &found.packages[i]
		var edit []facts.Advice
		if step.To != "" {
			edit = whereToEdit(in)
		}
		for _, m := range p.matches {
			if p.hasLeft() {
				// A target could be older than the version that the project has now.
				m.Advice = advice.Words(pastAdvice(m.Finding)...)
				continue
			}
			m.UpgradeTo = step.To
			m.UpgradeClears = !m.advisory.Unconfirmed && step.Clears(m.advisory)
			m.Advice = advice.Words(append(step.Advice(m.advisory), edit...)...)
			if version, other := step.Obstacle(m.advisory); other != nil {
				m.Obstacle = &facts.Obstacle{Version: version, Advisory: other.ID, Severity: string(other.Severity), Malware: other.Malware}
			}
		}
		isCheckedOut := in.Kind != inputs.Past || (p.held != nil && p.held.AtHead)
		if step.To == "" || !isCheckedOut {
			continue
		}
		p.upgrade = &facts.Upgrade{
			Lockfile: in.Path, Name: step.Name, From: step.From, To: step.To, Major: step.Major, Remaining: step.Remaining,
			Command: step.Command, Commands: step.Commands, ByFix: step.ByFix, FixCannotRun: step.FixCannotRun,
			Note: advice.Words(append(step.Notes, edit...)...),
		}
		for _, a := range step.Brings {
			p.upgrade.Brings = append(p.upgrade.Brings, Describe(a, s.advisories.sources))
		}
		if in.Kind == inputs.Past {
			// What to run depends on today's manifests.
			p.upgrade.Note = advice.Words(facts.Advice{Code: facts.AdviceScanForCommand, Place: in.Path})
		}
	}
}
