package fixview

import (
	"fmt"
	"io"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// pullRequestLimit leaves room below GitHub's 65,536 characters for the closing lines.
const pullRequestLimit = 60000

// WriteMarkdown writes the result of fscan fix as the body of a pull request.
func WriteMarkdown(w io.Writer, r *fix.Result) {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	add("## Dependency fixes\n\n%s", verdict(r))
	if !r.Scan.Complete {
		add("\n### Not checked\n")
	}
	for _, problem := range r.Scan.Problems {
		add("- %s", markdown.Text(problem.String()))
	}
	for _, warning := range r.Scan.Warnings {
		add("\n> Warning: %s", markdown.Text(warning.String()))
	}
	if len(r.Fixed) > 0 {
		add("\n### Upgrades\n\n| Package | From | To | How | Clears |\n| --- | --- | --- | --- | --- |")
	}
	for _, g := range fixedGroups(r) {
		to, how := g.outcome(r)
		for i := range how {
			how[i] = markdown.Text(how[i])
		}
		add("| %s | %s | %s | %s | %s |", g.markdownName(r), markdown.Code(g.pkg.Version), markdown.Code(to), strings.Join(how, "<br>"), g.markdownAdvisories())
	}
	if len(r.Remaining) > 0 {
		add("\n### Left\n\n| Package | Version | Advisories | Why | Next |\n| --- | --- | --- | --- | --- |")
	}
	for _, same := range leftGroups(r) {
		for _, g := range same {
			add("| %s | %s | %s | %s | %s |", g.markdownName(r), markdown.Code(g.pkg.Version), g.markdownAdvisories(),
				markdown.Text(g.refusal.Reason), markdown.Text(g.refusal.Next))
		}
	}
	if len(r.Changes) > 0 {
		add("\n### Every locked version that changes\n\n| Lockfile | Package | From | To |\n| --- | --- | --- | --- |")
	}
	for _, c := range r.Changes {
		add("| %s | %s | %s | %s |", markdown.Code(c.Lockfile), markdown.Code(c.Name), markdown.Code(strings.Join(c.From, ", ")), markdown.Code(strings.Join(c.To, ", ")))
	}
	for _, file := range r.Files {
		if r.DryRun {
			fence := "```"
			for strings.Contains(file.Diff, fence) {
				fence += "`"
			}
			add("\n%sdiff\n%s%[1]s", fence, inert(file.Diff))
		}
	}

	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > pullRequestLimit {
			fmt.Fprintf(w, "\nThis is cut short by %s; `fscan fix --format json` has them all.\n", plaintext.Count(len(lines)-i, "item"))
			return
		}
		fmt.Fprintln(w, line)
	}
}

func (g group) markdownName(r *fix.Result) string {
	if where := g.where(r); where != "" {
		return markdown.Code(g.pkg.Name) + " " + markdown.Text(where)
	}
	return markdown.Code(g.pkg.Name)
}

func (g group) markdownAdvisories() string {
	names := make([]string, len(g.advisories))
	for i, a := range g.advisories {
		names[i] = markdown.Text(a.ID) + " (" + a.Severity + ")"
	}
	return strings.Join(names, "<br>")
}

// inert returns a diff that is safe to print, and keeps its tabs.
func inert(diff string) string {
	var out strings.Builder
	w := terminal.NewWriter(&out, 0, false)
	for line := range strings.Lines(diff) {
		w.Verbatim(line)
	}
	_ = w.Flush() // A Builder cannot fail.
	return out.String()
}
