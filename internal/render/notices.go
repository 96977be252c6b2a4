package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// ExcludeAdvice goes before the setting that noticeGroup.excludeSetting returns.
const ExcludeAdvice = "To skip fixtures and templates, add to .fscan.yaml:"

// NoticeGroup is one notice, or several of a kind that people see as one line.
type NoticeGroup struct {
	Notices []facts.Notice
	// Excludes are the distinct exclude entries that skip their files.
	Excludes []string
}

// FoldNotices folds like warnings. Those about fixtures fold as soon as there are
// two; the others may each need an answer, so they fold only when there are many.
func FoldNotices(notices []facts.Notice) []NoticeGroup {
	const mostApart = 5
	type likeness struct {
		code      string
		isFixture bool
	}
	var groups []NoticeGroup
	for _, like := range lists.GroupBy(notices, func(n facts.Notice) likeness { return likeness{string(n.Code), n.Exclude != ""} }) {
		// One with no path is about a source of advisories, and no other can stand for it.
		if like[0].Exclude != "" || len(like) > mostApart && like[0].Path != "" {
			groups = append(groups, NewNoticeGroup(like))
		} else {
			groups = append(groups, UnfoldedNotices(like)...)
		}
	}
	return groups
}

// UnfoldedNotices gives each notice a group of its own.
func UnfoldedNotices(notices []facts.Notice) []NoticeGroup {
	return lists.Map(notices, func(n facts.Notice) NoticeGroup { return NewNoticeGroup([]facts.Notice{n}) })
}

func NewNoticeGroup(notices []facts.Notice) NoticeGroup {
	g := NoticeGroup{Notices: notices}
	for _, n := range notices {
		if n.Exclude != "" {
			g.Excludes = append(g.Excludes, n.Exclude)
		}
	}
	slices.Sort(g.Excludes)
	g.Excludes = slices.Compact(g.Excludes)
	return g
}

// Summary returns the notice that stands for the group.
func (g NoticeGroup) Summary() facts.Notice {
	first := g.Notices[0]
	if len(g.Notices) == 1 {
		return first
	}
	counted := plaintext.Count(len(g.Notices), string(first.Code)+" warning")
	if len(g.Excludes) > 0 {
		return facts.Notice{Code: first.Code, Message: counted + " about what look like fixtures or templates, such as " + first.Location() + "."}
	}
	return facts.Notice{Code: first.Code, Message: counted + ", such as " + first.String()}
}

// ExcludeSetting returns the words of the YAML line that skips the group's files.
// A line may break between them and still be pasted.
func (g NoticeGroup) ExcludeSetting() []string {
	if len(g.Excludes) == 0 {
		return nil
	}
	words := lists.Map(g.Excludes, func(glob string) string { return strconv.Quote(glob) + "," })
	last := len(words) - 1
	words[last] = strings.TrimSuffix(words[last], ",") + "]"
	words[0] = "exclude: [" + words[0]
	return words
}

// PlainMessage is the summary's message with the setting, for a format without markup.
func (g NoticeGroup) PlainMessage() string {
	message := g.Summary().Message
	if len(g.Excludes) == 0 {
		return message
	}
	return AsSentence(message) + " " + ExcludeAdvice + " " + strings.Join(g.ExcludeSetting(), " ")
}
