package policy

import (
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/facts"
)

// graceKeys leaves out the unknown severity, which may be the worst.
func graceKeys() []string { return []string{"critical", "high", "medium", "low"} }

// grace holds, by severity, the days that a finding may wait. None is zero.
type grace map[string]int

func (c *configReader) grace(node *yaml.Node) {
	if node == nil {
		return
	}
	fields := c.mapping(node, "grace", graceKeys())
	c.policy.grace = grace{}
	for _, level := range graceKeys() {
		text := c.text(fields[level], "grace")
		length, ok := ParseAge(text)
		// An advisory's publication is a day, so hours would mean nothing.
		if fields[level] != nil && (!ok || length%day != 0) {
			c.fail(fields[level], fmt.Sprintf("the grace for %s cannot be %q; write whole days or weeks, such as 7d or 2w", level, text))
		}
		if length > 0 {
			c.policy.grace[level] = int(length / day)
		}
	}
}

// summary is the report's form, which is nil for no grace.
func (g grace) summary() map[string]string {
	if len(g) == 0 {
		return nil
	}
	lengths := map[string]string{}
	for level, days := range g {
		lengths[level] = fmt.Sprintf("%dd", days)
	}
	return lengths
}

func (g grace) rules() []string {
	var rules []string
	for _, level := range graceKeys() {
		if g[level] > 0 {
			rules = append(rules, fmt.Sprintf("a grace of %dd for %s findings", g[level], level))
		}
	}
	return rules
}

// Due returns the last day of f's grace, if it has any, and whether f is still within it.
func (p Policy) Due(f *facts.Finding, now time.Time) (due string, waits bool) {
	days := p.grace[f.Advisory.Severity]
	if days == 0 || f.Advisory.Malware || f.Advisory.Exploited {
		return "", false
	}
	// A date in the future, beyond what clocks differ by, is wrong and would put off the end.
	published, err := time.Parse(time.DateOnly, f.Advisory.Published)
	if err != nil || published.After(now.Add(day)) {
		return "", false
	}
	last := published.AddDate(0, 0, days)
	return last.Format(time.DateOnly), now.Before(last.Add(day))
}
