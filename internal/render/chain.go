package render

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
)

// IsChain reports whether the evidence leads from a line of the project into its
// dependencies, by their files or their entries in the lockfile. Any other evidence is a list of separate places.
func IsChain(u *facts.Usage) bool {
	return len(u.Evidence) > 1 && isOwn(u.Evidence[0]) && !slices.ContainsFunc(u.Evidence[1:], isOwn)
}

func isOwn(e facts.Evidence) bool { return holderOf(e) == "" && !isEntry(e) }

// isEntry is true of a line of a lockfile, or of the folder that stands for one under --installed.
func isEntry(e facts.Evidence) bool {
	_, isLockfile := project.ManagerOfLockfile(path.Base(e.Path))
	return isLockfile || path.Base(e.Path) == "node_modules"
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
	holders := slices.Compact(lists.Map(chain[1:], func(e facts.Evidence) string { return cmp.Or(holderOf(e), e.Detail) }))
	steps := slices.Concat([]string{chain[0].Location()}, holders[:len(holders)-1], []string{DescribeEvidence(last)})
	return strings.Join(steps, " → ")
}

// EvidenceMark goes before line i of the evidence: an arrow for each further step of a chain.
func EvidenceMark(u *facts.Usage, i int) string {
	if i > 0 && IsChain(u) {
		return "→"
	}
	return "at"
}
