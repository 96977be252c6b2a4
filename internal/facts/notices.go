package facts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (n Notice) location() string { return location(n.Path, n.Line) }

// String returns the notice's place and message.
func (n Notice) String() string {
	if n.Path == "" {
		return n.Message
	}
	return n.location() + ": " + n.Message
}

// excludeAdvice goes before the setting that noticeGroup.excludeSetting returns.
const excludeAdvice = "To skip fixtures and templates, add to .fscan.yaml:"

// noticeGroup is one notice, or several of a kind that people see as one line.
type noticeGroup struct {
	notices []Notice
	// excludes are the distinct exclude entries that skip their files.
	excludes []string
}

// foldNotices folds like warnings. Those about fixtures fold as soon as there are
// two; the others may each need an answer, so they fold only when there are many.
func foldNotices(notices []Notice) []noticeGroup {
	const mostApart = 5
	type likeness struct {
		code      string
		isFixture bool
	}
	var groups []noticeGroup
	for _, like := range groupBy(notices, func(n Notice) likeness { return likeness{string(n.Code), n.Exclude != ""} }) {
		// One with no path is about a source of advisories, and no other can stand for it.
		if like[0].Exclude != "" || len(like) > mostApart && like[0].Path != "" {
			groups = append(groups, newNoticeGroup(like))
		} else {
			groups = append(groups, unfoldedNotices(like)...)
		}
	}
	return groups
}

// unfoldedNotices gives each notice a group of its own.
func unfoldedNotices(notices []Notice) []noticeGroup {
	return mapped(notices, func(n Notice) noticeGroup { return newNoticeGroup([]Notice{n}) })
}

func newNoticeGroup(notices []Notice) noticeGroup {
	g := noticeGroup{notices: notices}
	for _, n := range notices {
		if n.Exclude != "" {
			g.excludes = append(g.excludes, n.Exclude)
		}
	}
	slices.Sort(g.excludes)
	g.excludes = slices.Compact(g.excludes)
	return g
}

// summary returns the notice that stands for the group.
func (g noticeGroup) summary() Notice {
	first := g.notices[0]
	if len(g.notices) == 1 {
		return first
	}
	counted := plaintext.Count(len(g.notices), string(first.Code)+" warning")
	if len(g.excludes) > 0 {
		return Notice{Code: first.Code, Message: counted + " about what look like fixtures or templates, such as " + first.location() + "."}
	}
	return Notice{Code: first.Code, Message: counted + ", such as " + first.String()}
}

// excludeSetting returns the words of the YAML line that skips the group's files.
// A line may break between them and still be pasted.
func (g noticeGroup) excludeSetting() []string {
	if len(g.excludes) == 0 {
		return nil
	}
	words := mapped(g.excludes, func(glob string) string { return strconv.Quote(glob) + "," })
	last := len(words) - 1
	words[last] = strings.TrimSuffix(words[last], ",") + "]"
	words[0] = "exclude: [" + words[0]
	return words
}

// plainMessage is the summary's message with the setting, for a format without markup.
func (g noticeGroup) plainMessage() string {
	message := g.summary().Message
	if len(g.excludes) == 0 {
		return message
	}
	return asSentence(message) + " " + excludeAdvice + " " + strings.Join(g.excludeSetting(), " ")
}

// remarks lists what a service's format can say only in a message: the policy
// where it needs telling, the review of a change, and what a history cannot show.
func (r *Report) remarks() []Notice {
	var remarks []Notice
	for _, change := range r.Policy.Changes {
		remarks = append(remarks, Notice{Code: "policy-change", Message: "Policy change, not applied to this scan: " + change})
	}
	if policies := r.policySentences(); len(policies) > 1 {
		remarks = append(remarks, mapped(policies, func(s string) Notice { return Notice{Code: "policy", Message: s} })...)
	}
	if review := newReview(r); !review.isEmpty() {
		remarks = append(remarks, Notice{Code: "changes", Message: joinSentences(review.summary(), r.clearedSentence())})
		for _, c := range review.flagged {
			message := joinSentences(c.headline(), strings.Join(c.flagNotes(), " "))
			remarks = append(remarks, Notice{Code: "flagged-change", Path: c.Lockfile, Line: c.Line, Message: message})
		}
	}
	if r.Selection.History {
		remarks = append(remarks, Notice{Code: "history", Message: historyCaveat})
	}
	return remarks
}
