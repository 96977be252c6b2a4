package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
)

// chainIn returns the way from a line of the project into its dependencies, if the evidence
// starts with one. What follows that are separate places.
func chainIn(u *facts.Usage) []facts.Evidence {
	end := 1
	for end < len(u.Evidence) && u.Evidence[end].Chained {
		end++
	}
	if end == 1 {
		return nil
	}
	return u.Evidence[:end]
}

// holderOf names the installed package that has the line. It is empty for the project's own.
func holderOf(e facts.Evidence) string {
	const modules = "/node_modules/"
	rooted := "/" + e.Path
	start := strings.LastIndex(rooted, modules)
	if start < 0 {
		return ""
	}
	name, rest, _ := strings.Cut(rooted[start+len(modules):], "/")
	if strings.HasPrefix(name, "@") {
		inScope, _, _ := strings.Cut(rest, "/")
		return name + "/" + inScope
	}
	return name
}

// describeChain gives both ends of a chain in full, and names the packages between, as in
// "app.js:1 → express → node_modules/body-parser/index.js:9 calls qs.parse".
func describeChain(chain []facts.Evidence) string {
	last := chain[len(chain)-1]
	// A step in the lockfile, or in the project, is in no package.
	steps := slices.Compact(lists.Map(chain[1:], func(e facts.Evidence) string { return cmp.Or(holderOf(e), DescribeEvidence(e)) }))
	steps[len(steps)-1] = DescribeEvidence(last)
	return chain[0].Location() + " → " + strings.Join(steps, " → ")
}
