package facts

import "strings"

func (r *Report) policyOf(l Lockfile) Policy {
	if l.Policy != nil {
		return *l.Policy
	}
	return r.Policy
}

// policySentences says what fails the scan: in one sentence, or in one for each
// policy where the lockfiles differ.
func (r *Report) policySentences() []string {
	const named = 5
	var sentences []string
	lockfiles := map[string][]string{}
	for _, l := range r.Lockfiles {
		sentence := r.policyOf(l).describe()
		if lockfiles[sentence] == nil {
			sentences = append(sentences, sentence)
		}
		lockfiles[sentence] = append(lockfiles[sentence], l.Path)
	}
	if len(sentences) == 0 {
		return []string{r.Policy.describe()}
	}
	if len(sentences) > 1 {
		for i, sentence := range sentences {
			sentences[i] = someOf(lockfiles[sentence], named) + ": " + sentence
		}
	}
	return sentences
}

// describe says in a sentence or two what fails the scan under p.
func (p Policy) describe() string {
	sentences := []string{p.describeFindings()}
	if p.OmitDev {
		sentences = append(sentences, "Development packages are left out, unless they are malware.")
	}
	if p.Review == "block" {
		sentences = append(sentences, "A flagged change fails it.")
	}
	return strings.Join(sentences, " ")
}

func (p Policy) describeFindings() string {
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
		exceptions = append(exceptions, shortRef(p.Since)+" already had it")
	}
	if p.IgnoreUnfixed {
		exceptions = append(exceptions, "it has no fix")
	}
	if p.IgnoreNotInUse {
		exceptions = append(exceptions, "it is not in use")
	}
	if len(exceptions) == 0 {
		return subject + " fails the scan."
	}
	return subject + " fails the scan, unless " + strings.Join(exceptions, " or ") + ". Malware always does."
}
