package report

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// GitHub rejects a whole file that passes any of these.
const (
	sarifMaxResults     = 25_000
	sarifMaxGzipped     = 9_500_000 // 10 MB, less room for what upload-sarif adds
	sarifMaxTags        = 20
	sarifMaxName        = 255
	sarifMaxDescription = 1024
)

func writeSARIF(w io.Writer, r *facts.Report, o Options) error {
	return writeSARIFWithin(w, r, o, sarifMaxResults, sarifMaxGzipped)
}

// writeSARIFWithin leaves ignored findings out, since code scanning opens an
// alert even for a suppressed result.
func writeSARIFWithin(w io.Writer, r *facts.Report, o Options, maxResults, maxGzipped int) error {
	entries := render.EntriesOfKinds(r, render.Confirmed, render.EarlyWarning)
	files := &sourceFiles{o.ReadFile, map[string]sourceFile{}}
	for keep := min(len(entries), maxResults); ; {
		log := sarifLog{
			Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
			Version: "2.1.0",
			Runs:    []sarifRun{newSARIFRun(r, o, files, entries[:keep], len(entries)-keep)},
		}
		var out bytes.Buffer
		if err := plaintext.WriteJSON(&out, log); err != nil {
			return err
		}
		size := out.Len()
		if size > maxGzipped {
			size = gzippedSize(out.Bytes())
		}
		if size <= maxGzipped || keep == 0 {
			_, err := out.WriteTo(w)
			return err
		}
		keep = int(0.95 * float64(keep) * float64(maxGzipped) / float64(size))
	}
}

func gzippedSize(data []byte) int {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, _ = z.Write(data) // A bytes.Buffer takes every write.
	_ = z.Close()
	return packed.Len()
}

func newSARIFRun(r *facts.Report, o Options, files *sourceFiles, entries []render.Entry, omitted int) sarifRun {
	var byRule [][]render.Entry
	ruleIndex := map[string]int{}
	results := make([]sarifResult, len(entries))
	for i, e := range entries {
		index, known := ruleIndex[e.Advisory.ID]
		if !known {
			index = len(byRule)
			ruleIndex[e.Advisory.ID] = index
			byRule = append(byRule, nil)
		}
		byRule[index] = append(byRule[index], e)
		results[i] = newSARIFResult(e, index, r.Policy.Since, o, files)
	}
	rules := lists.Map(byRule, func(affected []render.Entry) sarifRule { return newSARIFRule(affected, o) })
	return sarifRun{
		Tool: sarifTool{sarifDriver{
			Name: "fscan", FullName: "fscan " + o.toolVersion(), Version: o.toolVersion(),
			InformationURI: homepage, Rules: rules,
		}},
		Invocations: []sarifInvocation{{r.MissingInputs() == 0, sarifNotifications(r, o, omitted)}},
		ColumnKind:  "utf16CodeUnits",
		Results:     results,
		Properties:  sarifRunProperties{render.NewVerdict(r).String(), plaintext.Line(render.DataAge(r, o.Now)), r.Complete, omitted},
	}
}

func sarifNotifications(r *facts.Report, o Options, omitted int) []sarifNotification {
	var notifications []sarifNotification
	add := func(level string, n Notice) {
		n = inRepository(n, o)
		notification := sarifNotification{Level: level, Message: sarifMessage(n.String()), Properties: sarifNoticeCode{string(n.Code)}}
		if n.Path != "" {
			notification.Locations = sarifLocations(n.Path, max(n.Line, 1), sourceLine{})
		}
		notifications = append(notifications, notification)
	}
	// GitHub refuses the upload of a failed run, and in SARIF an error means that the run failed.
	problemLevel := "warning"
	if r.MissingInputs() > 0 {
		problemLevel = "error"
	}
	for _, n := range r.Problems {
		add(problemLevel, n)
	}
	if omitted > 0 {
		add("warning", Notice{Code: "results-omitted", Message: "Left out to stay within GitHub's limits: " +
			plaintext.Count(omitted, "result") + ", the least urgent. The JSON format has them all."})
	}
	for _, n := range r.Warnings {
		add("warning", n)
	}
	for _, n := range remarksOn(r, o.Now) {
		add("note", n)
	}
	return notifications
}

// sarifMessage keeps text literal in a SARIF message, where "[a](b)" is a link
// and "{0}" a placeholder.
func sarifMessage(text string) sarifText {
	text = render.Clip(plaintext.Line(text), 4096)
	return sarifText{Text: strings.NewReplacer("](", "] (", "{", "{{", "}", "}}").Replace(text)}
}

func sarifLocations(path string, line int, source sourceLine) []sarifLocation {
	return []sarifLocation{{PhysicalLocation: sarifPhysicalLocation{
		ArtifactLocation: sarifArtifact{render.PercentEncode(path, "-._~/")},
		Region:           sarifRegion{line, max(source.start, 1), line, source.end},
	}}}
}

func newSARIFResult(e render.Entry, ruleIndex int, since string, o Options, files *sourceFiles) sarifResult {
	lockfile, line := o.repositoryPath(e.Lockfile), max(e.Line, 1)
	source := files.line(e.Lockfile, line)
	// The first sentence may be all that shows, so it has the package and the target.
	message := fmt.Sprintf("%s is affected by %s (%s)", e.Package.NameAtVersion(), e.Advisory.ID,
		strings.Join(append([]string{render.AdvisoryRating(e.Advisory)}, render.AdvisorySignals(e.Advisory)...), ", "))
	if e.Clears() && !e.Advisory.Malware {
		message += " and should move to " + e.UpgradeTo
	}
	message += ". " + render.AsSentence(render.Clip(render.AdvisoryHeadline(e.Advisory), 500))
	switch {
	case e.Alone:
	case len(e.Paths) > 0:
		message += " It is a " + render.DependencyRole(e.Finding) + ": " + render.DependencyChain(e.Paths[0])
	default:
		message += " It is a " + render.DependencyRole(e.Finding)
	}
	text := sarifMessage(render.JoinSentences(append([]string{message}, e.Circumstances()...)...))
	// GitHub shows a related location only if the message links to it.
	if _, inUse := e.DecidingLine(); inUse {
		text.Text += " " + sarifEvidenceLink
	}
	text.Text += " " + sarifMessage(e.Solution(render.PlainMarkup(), lockfile)).Text

	var loadedBy LoadedBy
	if e.Usage != nil {
		loadedBy = e.Usage.LoadedBy
	}
	result := sarifResult{
		RuleID: plaintext.Line(e.Advisory.ID), RuleIndex: ruleIndex, Level: sarifLevel(e),
		Message:             text,
		Locations:           sarifLocations(lockfile, line, source),
		PartialFingerprints: sarifFingerprints{source.hash, findingIdentity(e.Finding, o)},
		Properties: sarifResultProperties{
			e.Package.PURL, e.Package.Scope, e.FixedIn, e.UpgradeTo, e.Blocking, e.Kind == render.EarlyWarning, e.UsageStatus(), loadedBy, e.Due,
		},
		RelatedLocations: sarifEvidence(e, o),
	}
	switch {
	case since != "" && e.Existing:
		result.BaselineState = "unchanged"
	case since != "":
		result.BaselineState = "new"
	}
	return result
}

const sarifEvidenceLink = "See [the line that meets the trigger](1)."

// sarifEvidence returns the lines of source that bear on e, numbered from 1.
func sarifEvidence(e render.Entry, o Options) []sarifLocation {
	const most = 100 // as many as GitHub shows
	if e.Usage == nil {
		return nil
	}
	var locations []sarifLocation
	for i, evidence := range e.Usage.Evidence[:min(len(e.Usage.Evidence), most)] {
		related := sarifLocations(o.repositoryPath(evidence.Path), max(evidence.Line, 1), sourceLine{})[0]
		related.ID, related.Message = i+1, sarifMessage(render.JoinSentences(render.UsageLabel(e.Usage), render.DescribeEvidence(evidence)))
		locations = append(locations, related)
	}
	return locations
}

// isHint reports whether e must not fail code scanning's own check.
func isHint(e render.Entry) bool {
	return e.Kind == render.EarlyWarning && !e.Blocking
}

func sarifLevel(e render.Entry) string {
	switch severity := e.Advisory.Severity; {
	case isHint(e) || severity == "low":
		return "note"
	case (severity == "critical" || severity == "high") && !facts.IsWaiting(*e.Finding):
		return "error"
	}
	return "warning"
}
