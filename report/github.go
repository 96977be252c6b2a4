package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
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
	// leads is set for malware that the change under review brings.
	leads bool
}

// writeGitHub writes workflow commands: one annotation for each package, flagged
// change and line of source that meets a flaw. What the change did not cause, or
// policy ignores, goes only to the log.
func writeGitHub(w io.Writer, r *facts.Report, o Options) error {
	old, fresh := lists.Partition(r.Findings, facts.IsPreexisting)
	oldEarly, freshEarly := lists.Partition(render.GroupsOfKind(r, render.EarlyWarning), func(g render.Group) bool {
		return lists.Count(g.Findings, facts.IsPreexisting) == len(g.Findings)
	})
	var annotations []annotation
	for _, g := range slices.Concat(render.ByPackage(r, fresh), freshEarly) {
		annotations = append(annotations, packageAnnotation(g, r.Policy.Since, o))
		annotations = append(annotations, usageAnnotations(g, o)...)
	}
	review := render.NewReview(r)
	flags := lists.Map(flaggedIn(review), func(c Change) annotation { return flagAnnotation(c, o) })
	isError := func(a annotation) bool { return a.blocks }
	blocking, passing := lists.Partition(annotations, isError)
	blockingFlags, passingFlags := lists.Partition(flags, isError)
	problems := noticeAnnotations(render.UnfoldedNotices(r.Problems), "fscan: the scan is incomplete", o)
	warnings := noticeAnnotations(render.FoldNotices(r.Warnings), "fscan: warning", o)

	var b strings.Builder
	writeAnnotations(&b, "error", shareRoom(problems, blockingFlags, blocking))
	writeAnnotations(&b, "warning", shareRoom(warnings, passingFlags, passing))
	if len(r.Policy.Changes) > 0 {
		writeAnnotations(&b, "notice", []annotation{{
			title: "fscan: this change alters the policy",
			lines: append([]string{"The scan used the policy of " + r.Policy.Since + ". Once merged, this changes:"}, r.Policy.Changes...),
		}})
	}
	for _, g := range slices.Concat(oldEarly, render.ByPackage(r, old), render.GroupsOfKind(r, render.Ignored)) {
		packageAnnotation(g, r.Policy.Since, o).writeLog(&b, "note")
	}
	for _, n := range remarksOn(r, o.Now) {
		if isAnnotated := n.Code == "policy-change" || n.Code == "flagged-change"; !isAnnotated {
			annotation{title: n.Message}.writeLog(&b, "note")
		}
	}
	b.WriteString(render.NewVerdict(r).String() + "\n" + plaintext.Line(render.DataAge(r, o.Now)) + "\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// shareRoom puts a few notices and flags before the findings, and the rest after,
// so that no kind can crowd the others out. Only malware that the change brings goes before them.
func shareRoom(notices, flags, findings []annotation) []annotation {
	const ahead = 3
	n, f := min(len(notices), ahead), min(len(flags), ahead)
	m := 0
	for m < min(len(findings), ahead) && findings[m].leads {
		m++
	}
	return slices.Concat(findings[:m], notices[:n], flags[:f], findings[m:], flags[f:], notices[n:])
}

func noticeAnnotations(groups []render.NoticeGroup, title string, o Options) []annotation {
	return lists.Map(groups, func(g render.NoticeGroup) annotation {
		n := g.Summary()
		return annotation{path: o.repositoryPath(n.Path), line: n.Line, title: title, lines: []string{g.PlainMessage()}}
	})
}

func flagAnnotation(c Change, o Options) annotation {
	line := render.NewLeadLine(c, o.Now)
	return annotation{
		path: o.repositoryPath(c.Lockfile), line: max(c.Line, 1), blocks: c.Blocking,
		title: line.Headline(), lines: []string{line.String()},
	}
}

func packageAnnotation(g render.Group, since string, o Options) annotation {
	main := g.Main()
	a := annotation{path: o.repositoryPath(main.Lockfile), line: max(main.Line, 1), blocks: g.Blocks()}
	a.leads = since != "" && facts.BringsMalware(*main.Finding)
	a.title = main.Package.NameAtVersion() + ": " + render.CountBySeverity(g.Findings, g.Kind.Noun())
	if g.Kind != render.Ignored {
		a.lines = append(a.lines, main.Solution(render.PlainMarkup(), a.path))
	}
	if g.Alone || main.Lockfile == facts.StandardInput {
		a.path, a.line = "", 0
	}
	if len(main.Paths) > 0 && !g.Alone {
		a.lines = append(a.lines, "A "+render.DependencyRole(main.Finding)+": "+render.DependencyChain(main.Paths[0]))
	}
	a.lines = append(a.lines, render.HistoryNotes(main.Finding, render.NamedPeriods)...)
	for _, e := range g.Entries() {
		line := annotationLine(e) + " (" + strings.Join(e.Details(since), ", ") + ")"
		if target := render.LinkTarget(e.Advisory.URL); target != "" && g.Kind != render.Ignored {
			line += " " + target
		}
		a.lines = append(a.lines, strings.Join(append([]string{line}, e.Notes(main)...), " "))
	}
	return a
}

func annotationLine(e render.Entry) string {
	return render.AdvisoryRating(e.Advisory) + " " + e.Advisory.ID + ": " + render.Clip(render.AdvisoryHeadline(e.Advisory), 300)
}

// usageAnnotations marks the line of source that decides each flaw in use.
func usageAnnotations(g render.Group, o Options) []annotation {
	var annotations []annotation
	for _, e := range g.Entries() {
		if evidence, inUse := e.DecidingLine(); inUse {
			annotations = append(annotations, annotation{
				path: o.repositoryPath(evidence.Path), line: evidence.Line, blocks: e.Blocking,
				title: "This line meets " + e.Advisory.ID + " of " + e.Package.NameAtVersion(),
				lines: []string{annotationLine(e), render.UsageNote(e.Finding), e.Solution(render.PlainMarkup(), o.repositoryPath(e.Lockfile))},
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
	b.WriteString("title=" + property.Replace(render.Clip(plaintext.Line(a.title), 255)) + "::")

	const room = annotationMaxLength - 100
	var message string
	var rest []string
	for i, line := range a.lines {
		line = render.Clip(plaintext.Line(line), room/2)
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
