package fixview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// toldFits holds the first step that had each fit. One upgrade often serves many steps, and its reason is told once.
type toldFits map[string]fix.Step

// describe says what the comparison of a step's uses came to. A step within its ranges gets no word.
func (told toldFits) describe(step fix.Step) []string {
	key := string(step.Verdict) + step.Reason
	first, isTold := told[key]
	if !isTold {
		told[key] = step
	}
	switch {
	case step.Verdict == fit.Checked && isTold:
		return []string{"Fit: checked."}
	case step.Verdict == fit.Checked:
		return []string{"Fit: checked. All that is used is still there; behaviour is not compared."}
	case step.Verdict == fit.Breaks && step.Reason != "":
		return []string{"Fit: breaks " + plaintext.Count(len(step.Breaks), "line") + ", and maybe more: " + sentenceEnd(step.Reason)}
	case step.Verdict == fit.Breaks:
		return []string{"Fit: breaks " + plaintext.Count(len(step.Breaks), "line") + "."}
	case step.Reason == fix.WithinRanges:
	case step.Verdict == fit.Unchecked && isTold:
		return []string{"Fit: unchecked, for the same reason as " + first.Name + " " + first.From + " above."}
	case step.Verdict == fit.Unchecked:
		return []string{"Fit: unchecked, since " + sentenceEnd(step.Reason)}
	}
	return nil
}

func sentenceEnd(reason string) string { return strings.TrimSuffix(reason, ".") + "." }

// describeCompany names what comes with a step: its family, and the findings of a trade.
func describeCompany(step fix.Step) (lines []string) {
	for _, member := range step.Family {
		lines = append(lines, "Together with "+member.Name+" "+member.From+" → "+cmp.Or(member.To, "removed")+".")
	}
	for _, f := range step.Brings {
		lines = append(lines, "A trade: it brings "+f.Advisory.ID+" ("+f.Advisory.Severity+") in "+f.Package.Name+" "+f.Package.Version+".")
	}
	return lines
}

// lineToChange is a break with the upgrade that causes it.
type lineToChange struct {
	fit.Break
	upgrade string
}

// linesToChange lists the breaks of the steps that were applied, each once.
func linesToChange(r *fix.Result) (lines []lineToChange) {
	for _, step := range r.Steps {
		for _, b := range step.Breaks {
			if !slices.ContainsFunc(lines, func(line lineToChange) bool { return line.Break == b }) {
				lines = append(lines, lineToChange{b, step.Name})
			}
		}
	}
	return lines
}

func placeOf(b fit.Break) string { return b.Path + ":" + strconv.Itoa(b.Line) }

// furtherBreaks lists some of the breaks that a refusal's reason, which gives the first, leaves out.
func furtherBreaks(breaks []fit.Break) (lines []string) {
	const shown = 5
	for i := 1; i < min(shown, len(breaks)); i++ {
		lines = append(lines, placeOf(breaks[i])+" "+breaks[i].Reason+".")
	}
	if more := len(breaks) - shown; more > 0 {
		lines = append(lines, "And "+plaintext.Count(more, "more line")+".")
	}
	return lines
}

// verified says that the --verify command passed, with the command as quote gives it, or returns "".
func verified(r *fix.Result, quote func(string) string) string {
	if r.Verify == nil || !r.Verify.Passed {
		return ""
	}
	return "Verified: " + quote(r.Verify.Command) + " passes before and after."
}
