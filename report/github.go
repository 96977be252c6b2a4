package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// GitHub keeps ten annotations of each level from a step, and cuts long ones.
const (
	annotationsPerLevel = 10
	annotationMaxLength = 4096
	// noticesAhead is how many problems or warnings go before the findings, so
	// that neither kind can crowd the other out.
	noticesAhead = 3
)

type annotation struct {
	path  string
	line  int
	title string
	lines []string
}

// writeGitHub writes workflow commands: one annotation for each package, on its
// line. What the change did not cause, or policy ignores, goes only to the log.
func writeGitHub(w io.Writer, r *Report, o Options) error {
	var blocking, passing, logged []annotation
	old, fresh := partition(r.Findings, isPreexisting)
	for _, g := range r.byPackage(fresh) {
		if a := packageAnnotation(g, r.Policy.Since, o); g.findings[0].Blocking {
			blocking = append(blocking, a)
		} else {
			passing = append(passing, a)
		}
	}
	for _, g := range r.groups(kindEarlyWarning) {
		switch a := packageAnnotation(g, r.Policy.Since, o); {
		case g.findings[0].Blocking:
			blocking = append(blocking, a)
		case count(g.findings, isPreexisting) == len(g.findings):
			logged = append(logged, a)
		default:
			passing = append(passing, a)
		}
	}
	for _, g := range r.byPackage(old) {
		logged = append(logged, packageAnnotation(g, r.Policy.Since, o))
	}
	for _, g := range r.groups(kindIgnored) {
		logged = append(logged, packageAnnotation(g, r.Policy.Since, o))
	}

	var b strings.Builder
	writeAnnotations(&b, "error", withNotices(blocking, r.Problems, "fscan: the scan is incomplete", o))
	writeAnnotations(&b, "warning", withNotices(passing, r.Warnings, "fscan: warning", o))
	if len(r.Policy.Changes) > 0 {
		writeAnnotations(&b, "notice", []annotation{{
			title: "fscan: this change alters the policy",
			lines: append([]string{"The scan used the policy of " + r.Policy.Since + ". Once merged, this changes:"}, r.Policy.Changes...),
		}})
	}
	for _, a := range logged {
		a.writeLog(&b, "note")
	}
	b.WriteString(newVerdict(r).String() + "\n" + plaintext.Line(r.dataAge(o.Now)) + "\n")
	_, err := io.WriteString(w, b.String())
	return err
}

func withNotices(findings []annotation, notices []Notice, title string, o Options) []annotation {
	annotations := make([]annotation, len(notices))
	for i, n := range notices {
		annotations[i] = annotation{o.repositoryPath(n.Path), n.Line, title, []string{n.Message}}
	}
	return slices.Insert(annotations, min(len(notices), noticesAhead), findings...)
}

func packageAnnotation(g packageGroup, since string, o Options) annotation {
	main := g.main()
	a := annotation{path: o.repositoryPath(main.Lockfile), line: max(main.Line, 1)}
	a.title = main.Package.nameAtVersion() + ": " + countBySeverity(g.findings, g.kind.noun())
	if g.kind != kindIgnored {
		a.lines = append(a.lines, main.solution(plainMarkup(), a.path))
	}
	if len(main.Paths) > 0 {
		a.lines = append(a.lines, "A "+main.role()+": "+dependencyChain(main.Paths[0]))
	}
	for _, e := range g.entries() {
		details := strings.Join(e.details(since), ", ")
		line := fmt.Sprintf("%s %s: %s (%s)", e.Advisory.rating(), e.Advisory.ID, clip(e.Advisory.headline(), 300), details)
		if g.kind == kindIgnored {
			line += " " + e.ignoreNote()
		} else if target := linkTarget(e.Advisory.URL); target != "" {
			line += " " + target
		}
		a.lines = append(a.lines, line)
	}
	return a
}

// writeAnnotations writes as many as GitHub shows, and the rest to the log.
func writeAnnotations(b *strings.Builder, level string, annotations []annotation) {
	var rest []annotation
	if len(annotations) > annotationsPerLevel {
		annotations, rest = slices.Clone(annotations[:annotationsPerLevel-1]), annotations[annotationsPerLevel-1:]
		annotations = append(annotations, annotation{
			title: fmt.Sprintf("fscan: %s more %ss", plaintext.Number(len(rest)), level),
			lines: []string{"GitHub shows ten annotations of a kind. The rest are in this step's log."},
		})
	}
	for _, a := range annotations {
		a.writeCommand(b, level)
	}
	for _, a := range rest {
		a.writeLog(b, level)
	}
}

func (a annotation) writeCommand(b *strings.Builder, level string) {
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	b.WriteString("::" + level + " ")
	if a.path != "" {
		b.WriteString("file=" + property.Replace(plaintext.Line(a.path)) + ",")
		if a.line > 0 {
			fmt.Fprintf(b, "line=%d,", a.line)
		}
	}
	b.WriteString("title=" + property.Replace(clip(plaintext.Line(a.title), 255)) + "::")

	const room = annotationMaxLength - 100
	var message string
	var rest []string
	for i, line := range a.lines {
		line = clip(plaintext.Line(line), room/2)
		if len(message)+len(line) > room {
			rest = a.lines[i:]
			message += fmt.Sprintf("And %d more in this step's log.", len(rest))
			break
		}
		message += line + "\n"
	}
	b.WriteString(strings.NewReplacer("%", "%25", "\n", "%0A").Replace(strings.TrimSuffix(message, "\n")) + "\n")
	writeLogLines(b, rest)
}

func (a annotation) writeLog(b *strings.Builder, level string) {
	b.WriteString(plaintext.Line("["+level+"] "+Notice{Path: a.path, Line: a.line, Message: a.title}.String()) + "\n")
	writeLogLines(b, a.lines)
}

func writeLogLines(b *strings.Builder, lines []string) {
	for _, line := range lines {
		b.WriteString("  - " + plaintext.Line(line) + "\n")
	}
}
