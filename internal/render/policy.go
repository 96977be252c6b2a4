package render

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
)

// PolicySentences says what fails the scan: in one sentence, or in one for each
// policy where the lockfiles differ.
func PolicySentences(r *facts.Report) []string {
	const named = 5
	var sentences []string
	lockfiles := map[string][]string{}
	for _, l := range r.Lockfiles {
		sentence := DescribePolicy(r.PolicyOf(l))
		if lockfiles[sentence] == nil {
			sentences = append(sentences, sentence)
		}
		lockfiles[sentence] = append(lockfiles[sentence], l.Path)
	}
	if len(sentences) == 0 {
		return []string{DescribePolicy(r.Policy)}
	}
	if len(sentences) > 1 {
		for i, sentence := range sentences {
			sentences[i] = SomeOf(lockfiles[sentence], named) + ": " + sentence
		}
	}
	return sentences
}

// DescribePolicy says in a sentence or two what fails the scan under p.
func DescribePolicy(p facts.Policy) string {
	sentences := []string{describeFindings(p)}
	if len(p.Grace) > 0 && p.FailOn != "none" {
		sentences = append(sentences, describeGrace(p))
	}
	if p.OmitDev {
		sentences = append(sentences, "Development packages are left out, unless they are malware.")
	}
	if p.Review == "block" {
		sentences = append(sentences, "A flagged change fails it.")
	}
	return strings.Join(sentences, " ")
}

func describeFindings(p facts.Policy) string {
	var subject string
	switch p.FailOn {
	case "none":
		return "Findings never fail the scan."
	case "", "low":
		subject = "Any finding"
	case "critical":
		subject = "A critical finding"
	default:
		subject = "A finding of " + p.FailOn + " severity or worse"
	}
	var exceptions []string
	if p.Since != "" {
		exceptions = append(exceptions, ShortRef(p.Since)+" already had it")
	}
	if p.IgnoreUnfixed {
		exceptions = append(exceptions, "it has no fix")
	}
	if p.IgnoreNotInUse {
		exceptions = append(exceptions, "it is not in use")
	}
	if p.IgnoreTools {
		exceptions = append(exceptions, "only tools load it")
	}
	if len(exceptions) == 0 {
		return subject + " fails the scan."
	}
	return subject + " fails the scan, unless " + strings.Join(exceptions, " or ") + ". Malware always does."
}
