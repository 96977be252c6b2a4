package policy

import (
	"fmt"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Tally is what a whole scan learned of the ignores.
type Tally struct {
	// Matched holds those that named a finding, with the findings' packages.
	Matched map[*Ignore][]string
	// Missed holds those of them that named a finding which nothing excuses.
	Missed map[*Ignore]bool
	// Uncertain holds those about an advisory that the scan left out.
	Uncertain map[*Ignore]bool
	// SawEverything is set if no part of the project went unscanned.
	SawEverything bool
}

// Warnings lists p's ignores that have expired or are unused. editable is the copy of
// p that the user can edit, which may be p itself. The warnings take its lines, and
// say nothing of an ignore that it has removed or altered.
func (p Policy) Warnings(tally Tally, editable Policy, now time.Time) []facts.Notice {
	lines := map[string][]int{}
	for _, i := range editable.allIgnores() {
		lines[i.String()] = append(lines[i.String()], i.line)
	}
	var warnings []facts.Notice
	for _, i := range p.allIgnores() {
		text := i.String()
		if len(lines[text]) == 0 {
			continue
		}
		notice := facts.Notice{Path: i.path, Line: lines[text][0]}
		lines[text] = lines[text][1:]
		packages := tally.Matched[i]
		mayServe := packages != nil || tally.Uncertain[i] || i.otherLanguage
		switch {
		case packages != nil && i.expired(now) && !tally.Missed[i]:
			notice.Code = facts.UnusedIgnore
			notice.Message = fmt.Sprintf("the ignore of %s has expired, and another has taken its place; remove it", text)
		case packages != nil && i.expired(now):
			notice.Code = facts.ExpiredIgnore
			notice.Message = fmt.Sprintf("the ignore of %s has expired; upgrade %s, or give it a later date", text, someOf(packages))
			if i.owner != "" {
				notice.Message += " (owner " + i.owner + ")"
			}
		case !mayServe && tally.SawEverything:
			notice.Code = facts.UnusedIgnore
			notice.Message = fmt.Sprintf("the ignore of %s is unused; remove it if the finding is gone", text)
			if i.via != nil {
				notice.Message += " (via must name a direct dependency, and never covers malware)"
			}
		default:
			continue
		}
		warnings = append(warnings, notice)
	}
	return warnings
}

func someOf(names []string) string {
	return plaintext.FirstThree(slices.Compact(slices.Sorted(slices.Values(names))))
}
