package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/markdown"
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

// sarifHelpPackages is how many affected packages a rule's help spells out.
const sarifHelpPackages = 10

func writeSARIF(w io.Writer, r *Report, o Options) error {
	return writeSARIFWithin(w, r, o, sarifMaxResults, sarifMaxGzipped)
}

// writeSARIFWithin leaves ignored findings out, since code scanning opens an
// alert even for a suppressed result.
func writeSARIFWithin(w io.Writer, r *Report, o Options, maxResults, maxGzipped int) error {
	entries := r.entries(kindConfirmed, kindEarlyWarning)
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

func newSARIFRun(r *Report, o Options, files *sourceFiles, entries []entry, omitted int) sarifRun {
	var byRule [][]entry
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
	rules := make([]sarifRule, len(byRule))
	for i, affected := range byRule {
		rules[i] = newSARIFRule(affected, o)
	}
	return sarifRun{
		Tool: sarifTool{sarifDriver{
			Name: "fscan", FullName: "fscan " + o.toolVersion(), Version: o.toolVersion(),
			InformationURI: homepage, Rules: rules,
		}},
		Invocations: []sarifInvocation{{r.Complete, sarifNotifications(r, o, omitted)}},
		ColumnKind:  "utf16CodeUnits",
		Results:     results,
		Properties:  sarifRunProperties{newVerdict(r).String(), plaintext.Line(r.dataAge(o.Now)), r.Complete, omitted},
	}
}

func sarifNotifications(r *Report, o Options, omitted int) []sarifNotification {
	var notifications []sarifNotification
	add := func(level string, n Notice) {
		n = n.inRepository(o)
		notification := sarifNotification{Level: level, Message: sarifMessage(n.String()), Properties: sarifNoticeCode{n.Code}}
		if n.Path != "" {
			notification.Locations = sarifLocations(n.Path, max(n.Line, 1), sourceLine{})
		}
		notifications = append(notifications, notification)
	}
	for _, n := range r.Problems {
		add("error", n)
	}
	if omitted > 0 {
		add("warning", Notice{Code: "results-omitted", Message: fmt.Sprintf(
			"Left out to stay within GitHub's limits: %s, the least severe. The JSON format has them all.", plaintext.Count(omitted, "result"))})
	}
	for _, n := range r.Warnings {
		add("warning", n)
	}
	for _, change := range r.Policy.Changes {
		add("note", Notice{Code: "policy-change", Message: "Policy change, not applied to this scan: " + change})
	}
	return notifications
}

// sarifMessage keeps text literal in a SARIF message, where "[a](b)" is a link
// and "{0}" a placeholder.
func sarifMessage(text string) sarifText {
	text = clip(plaintext.Line(text), 4096)
	return sarifText{Text: strings.NewReplacer("](", "] (", "{", "{{", "}", "}}").Replace(text)}
}

func sarifLocations(path string, line int, source sourceLine) []sarifLocation {
	return []sarifLocation{{sarifPhysicalLocation{
		ArtifactLocation: sarifArtifact{percentEncode(path, "-._~/")},
		Region:           sarifRegion{line, max(source.start, 1), line, source.end},
	}}}
}

func newSARIFResult(e entry, ruleIndex int, since string, o Options, files *sourceFiles) sarifResult {
	lockfile, line := o.repositoryPath(e.Lockfile), max(e.Line, 1)
	source := files.line(e.Lockfile, line)
	// The first sentence may be all that shows, so it has the package and the target.
	message := fmt.Sprintf("%s is affected by %s (%s)", e.Package.nameAtVersion(), e.Advisory.ID,
		strings.Join(append([]string{e.Advisory.rating()}, e.Advisory.signals()...), ", "))
	if e.clears() && !e.Advisory.Malware {
		message += " and should move to " + e.UpgradeTo
	}
	message += ". " + asSentence(clip(e.Advisory.headline(), 500)) + " It is a " + e.role()
	if len(e.Paths) > 0 {
		message += ": " + dependencyChain(e.Paths[0])
	}
	message += ". " + e.solution(plainMarkup(), lockfile)

	result := sarifResult{
		RuleID: plaintext.Line(e.Advisory.ID), RuleIndex: ruleIndex, Level: sarifLevel(e),
		Message:             sarifMessage(message),
		Locations:           sarifLocations(lockfile, line, source),
		PartialFingerprints: sarifFingerprints{source.hash, e.identity(o)},
		Properties: sarifResultProperties{
			e.Package.PURL, e.Package.Scope, e.FixedIn, e.UpgradeTo, e.Blocking, e.kind == kindEarlyWarning,
		},
	}
	switch {
	case since != "" && e.Existing:
		result.BaselineState = "unchanged"
	case since != "":
		result.BaselineState = "new"
	}
	return result
}

// isHint reports whether e must not fail code scanning's own check.
func (e entry) isHint() bool {
	return e.kind == kindEarlyWarning && !e.Blocking
}

func sarifLevel(e entry) string {
	switch severity := e.Advisory.Severity; {
	case e.isHint() || severity == "low":
		return "note"
	case severity == "critical" || severity == "high":
		return "error"
	}
	return "warning"
}

// securitySeverity is the number from which GitHub derives an alert's severity:
// the score, unless there is none or it lies outside the band of the label.
func securitySeverity(a Advisory) string {
	lowest, highest, standIn := 4.0, 6.9, 5.5
	switch a.Severity {
	case "critical":
		// GitHub documents critical as over 9.0.
		lowest, highest, standIn = 9.1, 10, 9.5
		if a.Score == 9 {
			standIn = lowest
		}
	case "high":
		lowest, highest, standIn = 7, 8.9, 8
	case "low":
		lowest, highest, standIn = 0.1, 3.9, 2
	}
	score := a.Score
	if score < lowest || score > highest {
		score = standIn
	}
	return strconv.FormatFloat(score, 'f', 1, 64)
}

// newSARIFRule describes one advisory, for all the packages it affects.
func newSARIFRule(affected []entry, o Options) sarifRule {
	// Anyone can publish an early warning under any id, so a confirmed record speaks first.
	main := slices.MinFunc(affected, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), severity.Compare(a.Advisory.Severity, b.Advisory.Severity))
	})
	a := main.Advisory
	rule := sarifRule{
		ID:                   plaintext.Line(a.ID),
		Name:                 clip(sarifRuleName(a), sarifMaxName),
		ShortDescription:     sarifDescription(a.headline()),
		FullDescription:      sarifDescription(asSentence(clip(a.headline(), 700)) + " " + advisoryFacts(a)),
		HelpURI:              linkTarget(a.URL),
		Help:                 sarifHelp(a, affected, o),
		DefaultConfiguration: sarifConfiguration{sarifLevel(main)},
		Properties:           sarifRuleProperties{Tags: sarifTags(main), Precision: "very-high"},
	}
	if main.kind == kindEarlyWarning {
		rule.Properties.Precision = "low"
	}
	if !main.isHint() {
		rule.Properties.SecuritySeverity = securitySeverity(a)
	}
	return rule
}

func sarifDescription(text string) sarifText {
	return sarifText{Text: clip(strings.ReplaceAll(plaintext.Line(text), "](", "] ("), sarifMaxDescription)}
}

// sarifRuleName returns an identifier in Pascal case, as SARIF recommends.
func sarifRuleName(a Advisory) string {
	name := "VulnerablePackage"
	if a.Malware {
		name = "MaliciousPackage"
	}
	for _, word := range strings.FieldsFunc(strings.ToLower(a.ID), func(r rune) bool { return !isAlphanumeric(r) }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// advisoryFacts returns, for instance, "GHSA-…, CVE-…: high 7.5, EPSS 2.0%."
func advisoryFacts(a Advisory) string {
	return strings.Join(append([]string{a.ID}, a.Aliases...), ", ") + ": " +
		strings.Join(append([]string{a.rating()}, a.signals()...), ", ") + "."
}

func sarifTags(e entry) []string {
	tags := []string{"security", "dependency"}
	add := func(applies bool, tag string) {
		if applies && len(tags) < sarifMaxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	add(e.Advisory.Malware, "malware")
	add(e.Advisory.Exploited, "known-exploited")
	add(e.kind == kindEarlyWarning, "early-warning")
	for _, cwe := range cweNumbers(e.Advisory) {
		add(true, fmt.Sprintf("external/cwe/cwe-%03d", cwe))
	}
	for _, alias := range e.Advisory.Aliases {
		add(advisoryPage(alias) != "", clip(alias, sarifMaxName))
	}
	return tags
}

func sarifHelp(a Advisory, affected []entry, o Options) sarifText {
	headline := clip(a.headline(), sarifMaxDescription)
	text := []string{headline, plaintext.Line(advisoryFacts(a))}
	markdown := []string{"**" + markdown.Text(headline) + "**", "Advisory " + markdown.Text(advisoryFacts(a))}
	for _, e := range affected[:min(len(affected), sarifHelpPackages)] {
		text = append(text, packageHelp(e, plainMarkup(), o))
		markdown = append(markdown, packageHelp(e, markdownMarkup(), o))
	}
	if more := len(affected) - sarifHelpPackages; more > 0 {
		rest := "And " + plaintext.Number(more) + " more; the message of each alert has its own upgrade and path."
		text, markdown = append(text, rest), append(markdown, rest)
	}
	if target := linkTarget(a.URL); target != "" {
		text, markdown = append(text, target), append(markdown, markdownLink("Read the advisory", target))
	}
	return sarifText{strings.ReplaceAll(strings.Join(text, "\n\n"), "](", "] ("), strings.Join(markdown, "\n\n")}
}

func packageHelp(e entry, m markup, o Options) string {
	lockfile := o.repositoryPath(e.Lockfile)
	help := fmt.Sprintf("Package %s in %s, a %s:\n- Fix: %s",
		m.code(e.Package.nameAtVersion()), m.code(lockfile), e.role(), e.solution(m, lockfile))
	for _, steps := range e.Paths {
		help += "\n- Path: " + m.code(dependencyChain(steps))
	}
	return help
}
