package facts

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
)

type annotation struct {
	path  string
	line  int
	title string
	lines []string
	// blocks makes it an error.
	blocks bool
}

// writeGitHub writes workflow commands: one annotation for each package, flagged
// change and line of source that meets a flaw. What the change did not cause, or
// policy ignores, goes only to the log.
func writeGitHub(w io.Writer, r *Report, o Options) error {
	old, fresh := partition(r.Findings, isPreexisting)
	oldEarly, freshEarly := partition(r.groups(kindEarlyWarning), func(g packageGroup) bool {
		return count(g.findings, isPreexisting) == len(g.findings)
	})
	var annotations []annotation
	for _, g := range slices.Concat(r.byPackage(fresh), freshEarly) {
		annotations = append(annotations, packageAnnotation(g, r.Policy.Since, o))
		annotations = append(annotations, usageAnnotations(g, o)...)
	}
	review := newReview(r)
	flags := mapped(review.flagged, func(c Change) annotation { return flagAnnotation(c, o) })
	isError := func(a annotation) bool { return a.blocks }
	blocking, passing := partition(annotations, isError)
	blockingFlags, passingFlags := partition(flags, isError)
	problems := noticeAnnotations(unfoldedNotices(r.Problems), "fscan: the scan is incomplete", o)
	warnings := noticeAnnotations(foldNotices(r.Warnings), "fscan: warning", o)

	var b strings.Builder
	writeAnnotations(&b, "error", shareRoom(problems, blockingFlags, blocking))
	writeAnnotations(&b, "warning", shareRoom(warnings, passingFlags, passing))
	if len(r.Policy.Changes) > 0 {
		writeAnnotations(&b, "notice", []annotation{{
			title: "fscan: this change alters the policy",
			lines: append([]string{"The scan used the policy of " + r.Policy.Since + ". Once merged, this changes:"}, r.Policy.Changes...),
		}})
	}
	for _, g := range slices.Concat(oldEarly, r.byPackage(old), r.groups(kindIgnored)) {
		packageAnnotation(g, r.Policy.Since, o).writeLog(&b, "note")
	}
	for _, n := range r.remarks() {
		if isAnnotated := n.Code == "policy-change" || n.Code == "flagged-change"; !isAnnotated {
			annotation{title: n.Message}.writeLog(&b, "note")
		}
	}
	b.WriteString(newVerdict(r).String() + "\n" + plaintext.Line(r.dataAge(o.Now)) + "\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// shareRoom puts a few notices and flags before the findings, and the rest after,
// so that no kind can crowd the others out.
func shareRoom(notices, flags, findings []annotation) []annotation {
	const ahead = 3
	n, f := min(len(notices), ahead), min(len(flags), ahead)
	return slices.Concat(notices[:n], flags[:f], findings, flags[f:], notices[n:])
}

func noticeAnnotations(groups []noticeGroup, title string, o Options) []annotation {
	return mapped(groups, func(g noticeGroup) annotation {
		n := g.summary()
		return annotation{path: o.repositoryPath(n.Path), line: n.Line, title: title, lines: []string{g.plainMessage()}}
	})
}

func flagAnnotation(c Change, o Options) annotation {
	return annotation{
		path: o.repositoryPath(c.Lockfile), line: max(c.Line, 1), blocks: c.Blocking,
		title: c.headline(), lines: c.flagNotes(),
	}
}

func packageAnnotation(g packageGroup, since string, o Options) annotation {
	main := g.main()
	a := annotation{path: o.repositoryPath(main.Lockfile), line: max(main.Line, 1), blocks: g.blocks()}
	a.title = main.Package.nameAtVersion() + ": " + countBySeverity(g.findings, g.kind.noun())
	if g.kind != kindIgnored {
		a.lines = append(a.lines, main.solution(plainMarkup(), a.path))
	}
	if g.alone || main.Lockfile == standardInput {
		a.path, a.line = "", 0
	}
	if len(main.Paths) > 0 && !g.alone {
		a.lines = append(a.lines, "A "+main.role()+": "+dependencyChain(main.Paths[0]))
	}
	a.lines = append(a.lines, main.historyNotes(namedPeriods)...)
	for _, e := range g.entries() {
		line := e.annotationLine() + " (" + strings.Join(e.details(since), ", ") + ")"
		if target := linkTarget(e.Advisory.URL); target != "" && g.kind != kindIgnored {
			line += " " + target
		}
		a.lines = append(a.lines, strings.Join(append([]string{line}, e.notes(main)...), " "))
	}
	return a
}

func (e entry) annotationLine() string {
	return e.Advisory.rating() + " " + e.Advisory.ID + ": " + clip(e.Advisory.headline(), 300)
}

// usageAnnotations marks the line of source that decides each flaw in use.
func usageAnnotations(g packageGroup, o Options) []annotation {
	var annotations []annotation
	for _, e := range g.entries() {
		if evidence, inUse := e.decidingLine(); inUse {
			annotations = append(annotations, annotation{
				path: o.repositoryPath(evidence.Path), line: evidence.Line, blocks: e.Blocking,
				title: "This line meets " + e.Advisory.ID + " of " + e.Package.nameAtVersion(),
				lines: []string{e.annotationLine(), e.usageNote(), e.solution(plainMarkup(), o.repositoryPath(e.Lockfile))},
			})
		}
	}
	return annotations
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
