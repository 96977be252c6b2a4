package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
)

// This file has what sets Node.js and the pinned package manager apart from a lockfile's packages.

// advisoriesFor is Advisories.of, but gives Node.js its own flaws in place of those of npm's package "node".
func (s *Scanner) advisoriesFor(in *inputs.Input, g *lockfile.Graph) (map[string][]advisories.Advisory, []advisories.Advisory, error) {
	if in.Pin() != facts.PinnedRuntime {
		return s.advisories.of(g)
	}
	node, err := s.advisories.node()
	return map[string][]advisories.Advisory{record.NodePackage: node.Flaws}, nil, err
}

func asPinned(p facts.Package, pin facts.Pin) facts.Package {
	if p.Pin = pin; pin == facts.PinnedRuntime {
		p.PURL = "" // That would be npm's package.
	}
	return p
}

// supportedLines returns the first version of each line that a pinned Node.js may move to today.
func (s *Scanner) supportedLines(in *inputs.Input) (firsts []semver.Version) {
	if in.Pin() != facts.PinnedRuntime {
		return nil
	}
	node, _ := s.advisories.node() // The match has read it.
	for _, line := range node.Lines {
		first, isVersion := semver.ParseBound(line.Number)
		if now := s.advisories.now; isVersion && !now.Before(line.Start) && !line.HasEnded(now) {
			firsts = append(firsts, first)
		}
	}
	return firsts
}

// whereToEdit is the advice that takes the place of a command. It is nil unless in is a program.
func whereToEdit(in *inputs.Input) []facts.Advice {
	if in.Kind != inputs.Program {
		return nil
	}
	const named = 5
	places := lists.Map(in.Programs, func(pin inputs.ProgramPin) string { return facts.Location(pin.File, pin.Line) })
	places, more := lists.FirstFew(lists.Distinct(places), named)
	all := []facts.Advice{{Code: facts.AdviceEditPin, Place: strings.Join(places, ", ")}}
	if more > 0 {
		all[0].Place += fmt.Sprintf(" and %d more", more)
	}
	if slices.ContainsFunc(in.Programs, func(pin inputs.ProgramPin) bool { return pin.HasHash }) {
		all = append(all, facts.Advice{Code: facts.AdviceReplaceHash})
	}
	return all
}

// withoutStillPinned returns r.Cleared, less the flaws that another pin still has.
func withoutStillPinned(r *facts.Report) []facts.Finding {
	return slices.DeleteFunc(r.Cleared, func(old facts.Finding) bool {
		isSame := func(f facts.Finding) bool {
			return f.Package.Pin == old.Package.Pin && f.Advisory.ID == old.Advisory.ID
		}
		return old.Package.Pin != "" && (slices.ContainsFunc(r.Findings, isSame) || slices.ContainsFunc(r.Ignored, isSame))
	})
}

// noteRuntime warns of a pin of Node.js whose line has ended, or that the data cannot judge.
func (s *Scanner) noteRuntime(in *inputs.Input, n *notices.List) error {
	isMalwareSearch := slices.Equal(s.options.Only, []string{onlyMalware})
	if in.Pin() != facts.PinnedRuntime || isMalwareSearch {
		return nil
	}
	pin := in.Programs[0] // Those for development come last.
	if pin.IsDevelopment && in.Policy.Summary().OmitDev {
		return nil
	}
	node, err := s.advisories.node()
	if err != nil {
		return err
	}
	if (len(node.Lines) == 0 && pin.NamesALine()) || (len(node.Flaws) == 0 && pin.Exact != "") {
		n.Warn(facts.MissingSource, pin.File, pin.Line, fmt.Sprintf(
			"Node.js %.40s was not checked, since %s; run fscan db sync, or fscan db import with the Node.js project's two files",
			cmp.Or(pin.Exact, pin.Text), whatNodeLacks(node)))
	}
	for _, line := range node.Lines {
		if line.HasEnded(s.advisories.now) && pin.StaysIn(line.Number, line.Codename) && len(s.options.Only) == 0 {
			n.Warn(facts.EndOfLife, pin.File, pin.Line, fmt.Sprintf(
				"Node.js %s reached its end of life on %s, so later flaws are neither fixed nor listed; move to a supported line%s",
				line.Number, line.End.Format(time.DateOnly), namedLines(s.supportedLines(in))))
		}
	}
	return nil
}

func whatNodeLacks(node advisories.Node) string {
	switch {
	case len(node.Flaws) > 0:
		return "the node source lacks the release schedule"
	case len(node.Lines) > 0:
		return "the node source lacks the index of flaws"
	}
	return "the node source has never been synced"
}

// namedLines returns, for instance, " (22, 24)".
func namedLines(firsts []semver.Version) string {
	if len(firsts) == 0 {
		return ""
	}
	return " (" + strings.Join(lists.Map(firsts, func(v semver.Version) string { return fmt.Sprint(v.Major) }), ", ") + ")"
}
