package explain

import (
	"fmt"
	"io"
	"strings"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

const labelWidth = 13

type page struct{ *terminal.Writer }

// Write prints e for a terminal of the given width, or 0 if that is not known.
func (e Explanation) Write(w io.Writer, width int) error {
	p := page{terminal.NewWriter(w, terminal.Fit(width), false)}
	for rest := e.Advisories; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].ID == rest[0].ID {
			n++
		}
		p.Blank()
		p.advisory(rest[:n])
		rest = rest[n:]
	}
	return p.Flush()
}

// advisory writes one advisory from its entries, one for each package.
func (p page) advisory(entries []Advisory) {
	a := entries[0]
	p.Line(0, 2, terminal.Words(strings.TrimSuffix(a.ID+": "+a.Summary, ": ")))
	p.Blank()
	p.field("Other ids", strings.Join(a.Aliases, ", "))
	p.field("Severity", a.severity())
	p.field("Vector", a.Vector)
	p.field("Weaknesses", strings.Join(a.CWEs, ", "))
	if a.Exploited {
		p.field("Exploited", "yes, by CISA's catalogue of known exploitation")
	}
	if a.EPSS > 0 {
		p.field("EPSS", fmt.Sprintf("%.3g%% chance of exploitation in the next 30 days", a.EPSS*100))
	}
	p.field("Published", a.Published)
	p.field("Modified", a.Modified)
	p.field("Sources", a.sources())
	p.field("Link", a.URL)
	for _, entry := range entries {
		p.Blank()
		p.versions(entry)
		p.usage(entry)
	}
	if a.Description != "" {
		p.Blank()
		p.description(a.Description)
	}
}

func (a Advisory) severity() string {
	switch {
	case a.Malware:
		return a.Severity + " (malware)"
	case a.Score > 0:
		return fmt.Sprintf("%s (CVSS %.1f)", a.Severity, a.Score)
	}
	return a.Severity
}

func (a Advisory) sources() string {
	names := strings.Join(a.Sources, ", ")
	switch {
	case a.Unconfirmed:
		return names + " (unconfirmed: anyone can publish there, about any package)"
	case a.NotInOSV:
		return names + " (not yet in OSV, so tools that rely on it are silent)"
	}
	return names
}

func (p page) versions(a Advisory) {
	p.field("Package", a.Package)
	for _, r := range a.Ranges {
		text, fix := r.Range, "no fix is known"
		if text == "*" {
			text = "every version"
		}
		if r.FixedIn != "" {
			fix = "fixed in " + r.FixedIn
		}
		p.field("Affected", text+", "+fix)
	}
	if len(a.Versions) > 0 {
		p.field("Affected", "exactly "+strings.Join(a.Versions, ", "))
	}
	for _, u := range a.Unreadable {
		text := fmt.Sprintf("%q cannot be read as a range", u.Text)
		if len(u.Patched) > 0 {
			text += "; fixed in " + strings.Join(u.Patched, ", ")
		}
		p.field("Affected", text)
	}
}

func (p page) usage(a Advisory) {
	p.field("Applies if", a.Trigger)
	p.field("Workaround", a.Workaround)
	if a.Usage == nil {
		return
	}
	p.field("This code", render.JoinSentences(render.UsageLabel(a.Usage), a.Usage.Reason, render.LoadingNote(a.Usage)))
	for _, evidence := range a.Usage.Evidence {
		place := evidence.Location()
		if evidence.Chained {
			place = "→ " + place
		}
		p.Line(labelWidth+1, labelWidth+3, terminal.Unit(place), terminal.Words(evidence.Detail))
	}
}

// description keeps the author's lines and indents, and wraps all but code.
func (p page) description(markdown string) {
	inCode := false
	for line := range strings.Lines(strings.TrimSpace(markdown)) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    ")
		text := strings.TrimLeft(line, " ")
		indent := 2 + len(line) - len(text)
		isFence := strings.HasPrefix(text, "```")
		switch {
		case text == "":
			p.Blank()
		case inCode || isFence:
			p.Verbatim("  " + line)
		default:
			p.Line(indent, indent, terminal.Words(text))
		}
		inCode = inCode != isFence
	}
}

func (p page) field(label, value string) {
	if value != "" {
		p.Line(2, labelWidth+1, terminal.Unit(fmt.Sprintf("%-*s", labelWidth-2, label)), terminal.Words(value))
	}
}
