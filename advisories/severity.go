package advisories

import (
	"strings"

	cvss20 "github.com/pandatix/go-cvss/20"
	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"
)

// severityOf returns a source's label, or else the band of its score.
func severityOf(label string, score float64) Severity {
	switch s := Severity(label); {
	case s == Low || s == Medium || s == High || s == Critical:
		return s
	case score >= 9:
		return Critical
	case score >= 7:
		return High
	case score >= 4:
		return Medium
	case score > 0:
		return Low
	}
	return Unknown
}

// baseScore returns the score of a CVSS vector, or 0 if it is not one.
func baseScore(vector string) float64 {
	switch {
	case strings.HasPrefix(vector, "CVSS:3.1/"):
		return scoreWith(vector, cvss31.ParseVector, (*cvss31.CVSS31).BaseScore)
	case strings.HasPrefix(vector, "CVSS:3.0/"):
		return scoreWith(vector, cvss30.ParseVector, (*cvss30.CVSS30).BaseScore)
	case strings.HasPrefix(vector, "CVSS:4.0/"):
		return scoreWith(vector, cvss40.ParseVector, (*cvss40.CVSS40).Score)
	case strings.HasPrefix(vector, "AV:"):
		return scoreWith(vector, cvss20.ParseVector, (*cvss20.CVSS20).BaseScore)
	}
	return 0
}

func scoreWith[T any](vector string, parse func(string) (*T, error), score func(*T) float64) float64 {
	parsed, err := parse(strings.TrimSuffix(vector, "/"))
	if err != nil {
		return 0
	}
	return score(parsed)
}
