package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// sarifHelpPackages is how many affected packages a rule's help spells out.
const sarifHelpPackages = 10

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
func newSARIFRule(affected []render.Entry, o Options) sarifRule {
	// Anyone can publish an early warning under any id, so a confirmed record speaks first.
	main := slices.MinFunc(affected, func(a, b render.Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), severity.Compare(a.Advisory.Severity, b.Advisory.Severity))
	})
	a := main.Advisory
	rule := sarifRule{
		ID:                   plaintext.Line(a.ID),
		Name:                 render.Clip(sarifRuleName(a), sarifMaxName),
		ShortDescription:     sarifDescription(render.AdvisoryHeadline(a)),
		FullDescription:      sarifDescription(render.AsSentence(render.Clip(render.AdvisoryHeadline(a), 700)) + " " + advisoryFacts(a)),
		HelpURI:              render.LinkTarget(a.URL),
		Help:                 sarifHelp(a, affected, o),
		DefaultConfiguration: sarifConfiguration{sarifLevel(main)},
		Properties:           sarifRuleProperties{Tags: sarifTags(main), Precision: "very-high"},
	}
	if main.Kind == render.EarlyWarning {
		rule.Properties.Precision = "low"
	}
	if !isHint(main) {
		rule.Properties.SecuritySeverity = securitySeverity(a)
	}
	return rule
}

func sarifDescription(text string) sarifText {
	return sarifText{Text: render.Clip(strings.ReplaceAll(plaintext.Line(text), "](", "] ("), sarifMaxDescription)}
}

// sarifRuleName returns an identifier in Pascal case, as SARIF recommends.
func sarifRuleName(a Advisory) string {
	name := "VulnerablePackage"
	if a.Malware {
		name = "MaliciousPackage"
	}
	for _, word := range strings.FieldsFunc(strings.ToLower(a.ID), func(r rune) bool { return !render.IsAlphanumeric(r) }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// advisoryFacts returns, for instance, "GHSA-…, CVE-…: high 7.5, EPSS 2.0%."
func advisoryFacts(a Advisory) string {
	return strings.Join(append([]string{a.ID}, a.Aliases...), ", ") + ": " +
		strings.Join(append([]string{render.AdvisoryRating(a)}, render.AdvisorySignals(a)...), ", ") + "."
}

func sarifTags(e render.Entry) []string {
	tags := []string{"security", "dependency"}
	add := func(applies bool, tag string) {
		if applies && len(tags) < sarifMaxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	add(e.Advisory.Malware, "malware")
	add(e.Advisory.Exploited, "known-exploited")
	add(e.Kind == render.EarlyWarning, "early-warning")
	for _, cwe := range cweNumbers(e.Advisory) {
		add(true, fmt.Sprintf("external/cwe/cwe-%03d", cwe))
	}
	for _, alias := range e.Advisory.Aliases {
		add(render.AdvisoryPage(alias) != "", render.Clip(alias, sarifMaxName))
	}
	return tags
}

func sarifHelp(a Advisory, affected []render.Entry, o Options) sarifText {
	headline := render.Clip(render.AdvisoryHeadline(a), sarifMaxDescription)
	text := []string{headline, plaintext.Line(advisoryFacts(a))}
	markdown := []string{"**" + markdown.Text(headline) + "**", "Advisory " + markdown.Text(advisoryFacts(a))}
	for _, e := range affected[:min(len(affected), sarifHelpPackages)] {
		text = append(text, packageHelp(e, render.PlainMarkup(), o))
		markdown = append(markdown, packageHelp(e, markdownMarkup(), o))
	}
	if more := len(affected) - sarifHelpPackages; more > 0 {
		rest := "And " + plaintext.Number(more) + " more; the message of each alert has its own upgrade and path."
		text, markdown = append(text, rest), append(markdown, rest)
	}
	if target := render.LinkTarget(a.URL); target != "" {
		text, markdown = append(text, target), append(markdown, render.MarkdownLink("Read the advisory", target))
	}
	return sarifText{strings.ReplaceAll(strings.Join(text, "\n\n"), "](", "] ("), strings.Join(markdown, "\n\n")}
}

func packageHelp(e render.Entry, m render.Markup, o Options) string {
	lockfile := o.repositoryPath(e.Lockfile)
	help := fmt.Sprintf("Package %s in %s, a %s:\n- Fix: %s",
		m.Code(e.Package.NameAtVersion()), m.Code(lockfile), render.DependencyRole(e.Finding), e.Solution(m, lockfile))
	for _, steps := range e.Paths {
		help += "\n- Path: " + m.Code(render.DependencyChain(steps))
	}
	return help
}

func markdownMarkup() render.Markup { return render.Markup{Text: markdown.Text, Code: markdown.Code} }

// cweNumbers returns the advisory's well-formed weakness ids, each once.
func cweNumbers(a Advisory) []int {
	var numbers []int
	for _, cwe := range a.CWEs {
		if n, err := strconv.Atoi(strings.TrimPrefix(cwe, "CWE-")); err == nil && n > 0 && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
