package render

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Grounds tells an auditor what the status of e.Assess rests on.
func (e Entry) Grounds() string {
	var sentences []string
	switch assessment := e.Assess(); {
	case assessment.ByUsage:
		sentences = append([]string{facts.MadeByProgram, UsageNote(e.Finding)}, usageGrounds(e.Usage)...)
	case assessment.Status.Silences() && e.State != "":
		// Passing a statement on must not wrap it once more each time.
		impact := strings.TrimPrefix(strings.TrimPrefix(e.Reason, "VEX "+e.State), ": "+e.Justification)
		sentences = []string{strings.TrimLeft(impact, ": ")}
	case assessment.Status.Silences():
		sentences = []string{IgnoreNote(e.Finding)}
	}
	return plaintext.Line(JoinSentences(sentences...))
}

func usageGrounds(u *facts.Usage) []string {
	var sentences []string
	if u.Trigger != "" {
		sentences = append(sentences, "Trigger: "+u.Trigger)
	}
	if len(u.Evidence) > 0 {
		lines := make([]string, len(u.Evidence))
		for i, evidence := range u.Evidence {
			lines[i] = DescribeEvidence(evidence)
		}
		sentences = append(sentences, "Evidence: "+strings.Join(lines, "; "))
	}
	return sentences
}

// AuditNotes tells what else bears on that status, even where it speaks against it.
func (e Entry) AuditNotes() string {
	var sentences []string
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	assessment := e.Assess()
	isStated := assessment.Status.Silences() && !assessment.ByUsage
	add(e.Advisory.Malware, "The package is reported as malware.")
	add(e.Kind == EarlyWarning, "An early warning that no other source confirms.")
	add(isStated && e.State != "", "Taken from the project's own VEX "+e.State+" statement.")
	add(e.Kind == Ignored && !isStated, IgnoreNote(e.Finding))
	add(e.Usage != nil && !assessment.ByUsage, "By fscan's reading of the source code: "+UsageNote(e.Finding))
	return plaintext.Line(JoinSentences(sentences...))
}
