package fixview

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix"
	mdreport "github.com/fscan-dev/fscan/internal/render/markdown"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// The room for each part of a body. With the review's 16 KB they stay under GitHub's
// 65,536 characters, and a long part cannot crowd out a later one.
const (
	tableRoom = 12000
	listRoom  = 4000
	wholeRoom = 62000
)

// WriteMarkdown writes the result as the body of a pull request: the lines to change, what is
// fixed, with what is in use first, then the review of the lockfiles' change, then what is left and why.
func WriteMarkdown(w io.Writer, r *fix.Result) error {
	b := &body{result: r}
	b.WriteString("## Dependency fixes\n\n" + verdict(r))
	if len(r.Files) > 0 {
		b.WriteString(" " + total(r))
	}
	b.WriteString("\n\n")
	if passed := verified(r, markdown.Code); passed != "" {
		b.WriteString(passed + "\n\n")
	}
	b.linesToChange()
	b.fixed()
	b.overrides()
	if err := mdreport.WriteReview(b, &facts.Report{Changes: r.Changes}); err != nil {
		return err
	}
	b.left()
	b.notices()
	if r.DryRun {
		b.diffs()
	}
	_, err := io.WriteString(w, strings.TrimRight(b.String(), "\n")+"\n")
	return err
}

type body struct {
	strings.Builder
	result *fix.Result
}

// section writes a heading and as many lines as there is room for, or nothing if there are none.
func (b *body) section(heading string, lines []string, room int) {
	if len(lines) == 0 {
		return
	}
	b.WriteString("### " + heading + "\n")
	for i, line := range lines {
		if room -= len(line) + 1; room < 0 {
			fmt.Fprintf(b, "\nThis is cut short by %s; `fscan fix --format json` has them all.\n", plaintext.Count(len(lines)-i, "item"))
			break
		}
		b.WriteString(line + "\n")
	}
	b.WriteString("\n")
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

// table is the heading of a section that is a table.
func table(title string, columns ...string) string {
	return title + "\n\n" + row(columns...) + "\n" + row(slices.Repeat([]string{"---"}, len(columns))...)
}

func (b *body) fixed() {
	var inUse, rows []string
	fits := toldFits{}
	for _, g := range fixedGroups(b.result) {
		to, how := g.outcome(b.result, fits)
		for _, f := range g.inUse {
			line := fmt.Sprintf("- %s %s → %s: %s (%s).", g.markdownName(b.result), markdown.Code(g.pkg.Version), markdown.Code(to),
				markdown.Text(f.Advisory.ID), f.Advisory.Severity)
			if where := evidence(f); where != "" {
				line += " " + markdown.Text(f.Usage.Trigger) + " See " + markdown.Code(where) + "."
			}
			inUse = append(inUse, line)
		}
		for i := range how {
			how[i] = markdown.Text(how[i])
		}
		rows = append(rows, row(g.markdownName(b.result), markdown.Code(g.pkg.Version), markdown.Code(to),
			strings.Join(how, "<br>"), g.markdownAdvisories()))
	}
	b.section("Fixed, and in use by this project's code\n", inUse, listRoom)
	b.section(table("Upgrades", "Package", "From", "To", "How", "Clears"), rows, tableRoom)
}

func (b *body) linesToChange() {
	var lines []string
	for _, line := range linesToChange(b.result) {
		lines = append(lines, "- [ ] "+markdown.Code(placeOf(line.Break))+" "+markdown.Text(line.Reason)+" ("+markdown.Code(line.upgrade)+").")
	}
	b.section("Lines to change before merging\n", lines, listRoom)
}

func (b *body) overrides() {
	var lines []string
	for _, o := range overrides(b.result, true) {
		lines = append(lines, "- "+markdown.Text(describeOverride(o)))
	}
	b.section("Overrides removed\n", lines, listRoom)
}

func (b *body) left() {
	var rows []string
	for _, same := range leftGroups(b.result) {
		why, next := markdown.Text(same[0].refusal.Reason), markdown.Text(same[0].refusal.Next)
		for _, line := range furtherBreaks(same[0].refusal.Breaks) {
			why += "<br>" + markdown.Text(line)
		}
		for _, g := range same {
			rows = append(rows, row(g.markdownName(b.result), markdown.Code(g.pkg.Version), g.markdownAdvisories(), why, next))
			why, next = "As above.", ""
		}
	}
	b.section(table("Left", "Package", "Version", "Advisories", "Why", "Next"), rows, tableRoom)
}

func (b *body) notices() {
	var problems, warnings []string
	for _, problem := range untold(b.result) {
		problems = append(problems, "- "+markdown.Text(problem.Lockfile+": "+problem.Reason+" "+problem.Next))
	}
	for _, problem := range b.result.Scan.Problems {
		problems = append(problems, "- "+markdown.Text(problem.String()))
	}
	for _, warning := range b.result.Scan.Warnings {
		warnings = append(warnings, "- "+markdown.Text(warning.String()))
	}
	b.section("Not checked\n", problems, listRoom)
	b.section("Warnings\n", warnings, listRoom)
}

func (b *body) diffs() {
	var blocks []string
	for _, file := range b.result.Files {
		fence := "```"
		for strings.Contains(file.Diff, fence) {
			fence += "`"
		}
		blocks = append(blocks, "\n"+fence+"diff\n"+inert(file.Diff)+fence)
	}
	b.section("Diff", blocks, wholeRoom-b.Len())
}

func (g group) markdownAdvisories() string {
	names := make([]string, len(g.advisories))
	for i, a := range g.advisories {
		names[i] = markdown.Text(a.ID) + " (" + a.Severity + ")"
		if slices.ContainsFunc(g.inUse, func(f facts.Finding) bool { return f.Advisory.ID == a.ID }) {
			names[i] += ", **in use**"
		}
	}
	return strings.Join(names, "<br>")
}

func (g group) markdownName(r *fix.Result) string {
	if where := g.where(r); where != "" {
		return markdown.Code(g.pkg.Name) + " " + markdown.Text(where)
	}
	return markdown.Code(g.pkg.Name)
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
