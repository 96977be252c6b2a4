package report

import (
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// remarksOn lists what a service's format can say only in a message: the policy
// where it needs telling, the review of a change, and what a history cannot show.
func remarksOn(r *facts.Report, now time.Time) []Notice {
	var remarks []Notice
	for _, change := range r.Policy.Changes {
		remarks = append(remarks, Notice{Code: "policy-change", Message: "Policy change, not applied to this scan: " + change})
	}
	if policies := render.PolicySentences(r); len(policies) > 1 {
		remarks = append(remarks, lists.Map(policies, func(s string) Notice { return Notice{Code: "policy", Message: s} })...)
	}
	if review := render.NewReview(r); !review.IsEmpty() {
		remarks = append(remarks, Notice{Code: "changes", Message: render.JoinSentences(review.Summary(), review.ClearedNote)})
		for _, c := range flaggedIn(review) {
			message := render.AsSentence(render.NewLeadLine(c, now).String())
			remarks = append(remarks, Notice{Code: "flagged-change", Path: c.Lockfile, Line: c.Line, Message: message})
		}
	}
	if r.Selection.History {
		remarks = append(remarks, Notice{Code: "history", Message: render.HistoryCaveat})
	}
	return remarks
}

// coverageOf tells the reader of a document that has only comments how far it can be relied on.
func coverageOf(r *facts.Report, now time.Time) string {
	sentences := []string{"The scan's verdict: " + render.NewVerdict(r).String(), render.DataAge(r, now)}
	for _, n := range r.Problems {
		sentences = append(sentences, "Not checked: "+n.String())
	}
	return plaintext.Line(render.JoinSentences(sentences...))
}

// flaggedIn leaves out malware that has no flag, since its finding tells all there is.
func flaggedIn(review render.Review) []Change {
	flagged, _ := lists.Partition(review.Leading, facts.IsFlagged)
	return flagged
}
