package html

import (
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// FewUrgent is how many urgent packages show outside the fold: a few, and all malware.
func (p *page) FewUrgent(few int) int {
	return max(few, lists.Count(p.Plan.Urgent, func(u render.Urgent) bool { return u.Tier() == facts.TierMalware }))
}

func (p *page) FewSteps() []render.Step { return p.Plan.FewSteps(render.MostMajors) }

// OtherMajors are the major upgrades for which FewSteps has one step.
func (p *page) OtherMajors() []render.Step {
	majors, _ := lists.Partition(p.Plan.Steps, func(s render.Step) bool { return s.Kind == render.StepMajor })
	if len(p.FewSteps()) == len(p.Plan.Steps) {
		return nil
	}
	return majors[render.MostMajors:]
}
