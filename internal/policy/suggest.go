package policy

import (
	"fmt"
	"strings"
)

// suggest names the choice that word was probably meant to be, or lists them all.
func suggest(word string, choices []string) string {
	word = strings.ToLower(word)
	// What other scanners call the same things.
	synonyms := map[string]string{
		"moderate": "medium", "severity": "fail-on", "audit-level": "fail-on", "threshold": "fail-on",
		"expires": "until", "expiry": "until", "ignoreuntil": "until", "name": "package",
		"cve": "id", "ghsa": "id", "comment": "reason", "assignee": "owner", "team": "owner",
		"development": "dev", "production": "prod", "ignoredvulns": "ignore",
	}
	best, least := "", len(word)/3+2
	for _, choice := range choices {
		distance := editDistance(word, choice)
		if synonyms[word] == choice {
			distance = 0
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	if best == "" {
		return "use one of: " + strings.Join(choices, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			substitution := diagonal
			if a[i] != b[j] {
				substitution++
			}
			diagonal = row[j+1]
			row[j+1] = min(substitution, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
