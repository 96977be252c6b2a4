package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// LeadLine tells a change that leads a review. Its parts let a format mark each up.
type LeadLine struct {
	Name string
	// What is, for instance, "4.2.1, added through axios".
	What string
	// Why is, for instance, "published 40 minutes ago, runs an install script".
	Why string
}

// NewLeadLine words c. If now is zero, it gives the time of publication in place of an age.
func NewLeadLine(c facts.Change, now time.Time) LeadLine {
	var reasons []string
	if c.Malware {
		reasons = append(reasons, "reported as malware")
	}
	// Age is the one sign that every hijack shows, so it comes before the other flags.
	if slices.Contains(c.Flags, facts.Fresh) {
		reasons = append(reasons, "published "+publishedWhen(c.Published, now))
	}
	for _, flag := range c.Flags {
		if flag != facts.Fresh {
			reasons = append(reasons, flagReason(c, flag))
		}
	}
	what := ChangeVersions(c) + ", " + ChangeVerb(c) + " " + changeOrigin(c)
	return LeadLine{Name: c.Name, What: strings.Trim(what, ", "), Why: strings.Join(reasons, ", ")}
}

// Headline is the line without its reasons.
func (l LeadLine) Headline() string { return l.Name + " " + l.What }

func (l LeadLine) String() string { return l.Headline() + ": " + l.Why }

// changeOrigin returns, for instance, "through axios".
func changeOrigin(c facts.Change) string {
	const named = 3
	switch {
	case c.Direct:
		return "as a direct dependency"
	case len(c.Via) > 0:
		return "through " + SomeOf(c.Via, named)
	}
	return ""
}

func publishedWhen(published, now time.Time) string {
	age := now.Sub(published)
	switch {
	case published.IsZero():
		return "recently"
	case now.IsZero(), age < -time.Minute:
		return published.UTC().Format("2006-01-02 15:04 UTC")
	case age < time.Minute:
		return "under a minute ago"
	}
	return plaintext.Duration(age) + " ago"
}

func flagReason(c facts.Change, flag facts.ChangeFlag) string {
	const named = 3
	switch flag {
	case facts.InstallScript:
		if len(c.From) > 0 {
			return "now runs an install script"
		}
		return "runs an install script"
	case facts.Unpublished:
		return "is not in the registry"
	case facts.ProvenanceLost:
		return "lacks the provenance that the old version had"
	case facts.NewSource:
		if c.Host != "" {
			return "comes from git or a tarball at " + c.Host
		}
		return "comes from git or a tarball"
	case facts.NewHost:
		return "comes from " + cmp.Or(c.Host, "a host") + " (new to the project)"
	case facts.HashWeakened:
		return "has a weaker hash or none"
	case facts.GainedDependency:
		return "now needs " + cmp.Or(SomeOf(c.Gained, named), "another package") + " at the same version"
	case facts.Downgrade:
		return "moves to a lower version"
	}
	return "is flagged as " + string(flag)
}
