package upgrade

import (
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/lists"
)

// A manager's command takes the highest version in a range, or a lower one if its
// age gate or the registry holds that back. A scan cannot know which, so such a
// command is safe only if no version that it may take is an obstacle.

// Risk returns an advisory that floor lacks, and that some later version in the range has.
// What is no range, such as a tag, may lead to any version.
func Risk(floor, text string, known []advisories.Advisory) *advisories.Advisory {
	lowest, _ := semver.ParseLoose(floor)
	allowed, isRange := semver.ParseRange(text)
	for _, v := range startingPoints(text, known) {
		if v.Compare(lowest) <= 0 {
			continue
		}
		if obstacle := Obstacle(floor, v.String(), known); obstacle != nil && (!isRange || allowed.Allows(v)) {
			return obstacle
		}
	}
	return nil
}

// startingPoints lists the versions at which an advisory or a part of the range may
// start. If the two overlap at all, they do at one of these.
func startingPoints(text string, known []advisories.Advisory) (points []semver.Version) {
	add := func(bound string, exclusive bool) {
		v, ok := semver.ParseBound(bound)
		if !ok {
			return
		}
		points = append(points, v, semver.Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch})
		if exclusive {
			points = append(points, semver.Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1})
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" |<>=^~", r) }) {
		add(strings.TrimRight(word, ".xX*"), true)
	}
	for i := range known {
		for _, r := range known[i].Ranges {
			add(r.From, r.FromExclusive)
		}
		for _, listed := range known[i].Versions {
			if v, ok := semver.ParseBound(listed); ok {
				points = append(points, v)
			}
		}
	}
	return points
}

// updateRisk is the risk of the manager's update command, which moves every version
// of the package and not only the step's.
func (p *planner) updateRisk(step *Step) *advisories.Advisory {
	texts := p.rangesOn(step.copies)
	for _, override := range p.settings.Overrides[step.Name] {
		texts = append(texts, spec.Parse(override.Spec).Range)
	}
	for _, text := range texts {
		if found := Risk(step.To, text, step.known); found != nil {
			return found
		}
	}
	if _, ok := p.risks[step.Name]; !ok {
		p.risks[step.Name] = p.riskToAnyVersion(step)
	}
	return p.risks[step.Name]
}

func (p *planner) riskToAnyVersion(step *Step) *advisories.Advisory {
	for _, version := range p.lockedVersions(step.Name) {
		// One with a target in range gets at least that far.
		target, _ := Target(version, step.known)
		for _, text := range p.rangesOn(p.copies[[2]string{step.Name, version}]) {
			floor := version
			if admits, _ := (spec.Request{Range: text}).Admits(target); admits {
				floor = target
			}
			if found := Risk(floor, text, step.known); found != nil {
				return found
			}
		}
	}
	return nil
}

// rangesOn lists the ranges that ask for some packages; "" for one that is not known.
func (p *planner) rangesOn(copies []int) (texts []string) {
	for _, i := range copies {
		for _, d := range p.dependents[i] {
			texts = append(texts, spec.Parse(d.Spec).Range)
		}
	}
	return lists.Distinct(texts)
}
