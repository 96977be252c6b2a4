package render

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// FewProjects is the most lockfiles that a report tells without a table of them.
const FewProjects = 3

// Project is one lockfile, or one place that could not be read.
type Project struct {
	// Lockfile has only its Path where unread is set.
	facts.Lockfile
	Unread bool
	// Findings are in the order of urgency.
	Findings []facts.Finding
	Problems []facts.Notice
}

// AffectedPackage is one version of one package, across the lockfiles that have it.
type AffectedPackage struct {
	// Findings are in the order of urgency, and hold each advisory once.
	Findings  []facts.Finding
	Lockfiles []string
}

// projectRows lists those with findings, worst first, then those with problems, then the rest.
func projectRows(r *facts.Report) []Project {
	var rows []Project
	byPath, byManifest := map[string]int{}, map[string]int{}
	for i, l := range r.Lockfiles {
		rows = append(rows, Project{Lockfile: l})
		byPath[l.Path], byManifest[path.Join(path.Dir(l.Path), "package.json")] = i, i
	}
	rowOf := func(file string) *Project {
		i, known := byPath[file]
		if !known {
			i, known = byManifest[file]
		}
		if !known {
			i, byPath[file] = len(rows), len(rows)
			rows = append(rows, Project{Lockfile: facts.Lockfile{Path: file}, Unread: true})
		}
		return &rows[i]
	}
	for _, f := range facts.SortedBy(r.Findings, facts.CompareUrgency) {
		file := f.Lockfile
		if f.Package.Pin != "" {
			file = cmp.Or(nearestLockfile(r.Lockfiles, file), file)
		}
		row := rowOf(file)
		row.Findings, row.Unread = append(row.Findings, *f), false
	}
	for _, n := range r.Problems {
		isPlaced := n.Path == ""
		// A problem with a folder, such as a shallow clone, is one with each lockfile in it, but for those of another clone.
		for i, l := range r.Lockfiles {
			isInInnerClone := l.Repository != "" && l.Repository != n.Path && folderHolds(n.Path, l.Repository)
			if folderHolds(n.Path, l.Path) && !isInInnerClone {
				rows[i].Problems, isPlaced = append(rows[i].Problems, n), true
			}
		}
		if !isPlaced {
			row := rowOf(n.Path)
			row.Problems = append(row.Problems, n)
		}
	}
	slices.SortStableFunc(rows, func(a, b Project) int {
		if len(a.Findings) > 0 && len(b.Findings) > 0 {
			return cmp.Or(facts.CompareClass(&a.Findings[0], &b.Findings[0]), cmp.Compare(len(b.Findings), len(a.Findings)))
		}
		return cmp.Or(cmp.Compare(len(b.Findings), len(a.Findings)), facts.TrueFirst(len(a.Problems) > 0, len(b.Problems) > 0))
	})
	return rows
}

// folderHolds takes a report's paths, in which a folder ends in a slash.
func folderHolds(folder, file string) bool {
	if !strings.HasSuffix(folder, "/") {
		return false
	}
	folder = strings.TrimPrefix(folder, "./")
	holdsWorkingDirectory := strings.ReplaceAll(folder, "../", "") == ""
	return (holdsWorkingDirectory || strings.HasPrefix(file, folder)) && !strings.HasPrefix(file, folder+"../")
}

// nearestLockfile returns the path of the innermost lockfile whose folder holds a file, or "".
func nearestLockfile(lockfiles []facts.Lockfile, file string) (nearest string) {
	for _, l := range lockfiles {
		folder := path.Dir(l.Path)
		holds := strings.HasPrefix(file, folder+"/") || (folder == "." && !strings.HasPrefix(file, "../"))
		if holds && (nearest == "" || strings.Count(l.Path, "/") > strings.Count(nearest, "/")) {
			nearest = l.Path
		}
	}
	return nearest
}

func (p Project) NeedsAttention() bool { return len(p.Findings)+len(p.Problems) > 0 }

// Worst is the row's state in a word, such as "malware", "high" or "incomplete".
func (p Project) Worst() string {
	switch {
	case len(p.Findings) > 0:
		return WorstOf(p.Findings)
	case len(p.Problems) > 0:
		return "incomplete"
	}
	return "none"
}

// Summary counts the row's findings and problems.
func (p Project) Summary() string {
	var parts []string
	if len(p.Findings) > 0 {
		counted, worst := plaintext.Count(len(p.Findings), "finding"), worstSeverity(p.Findings)
		if n := lists.Count(p.Findings, func(f facts.Finding) bool { return f.Advisory.Severity == worst }); n < len(p.Findings) {
			counted += ", " + plaintext.Number(n) + " " + worst
		}
		parts = append(parts, counted)
	}
	if blocking := lists.Count(p.Findings, facts.IsBlocking); blocking < len(p.Findings) {
		parts = append(parts, plaintext.Number(blocking)+" blocking")
	}
	if state := Presence(p.Findings); state != "" {
		parts = append(parts, state)
	}
	if len(p.Problems) > 0 {
		parts = append(parts, plaintext.Count(len(p.Problems), "problem"))
	}
	return cmp.Or(strings.Join(parts, "; "), "no findings")
}

// ProjectCounts returns, for instance, "3 of 50 with findings, 1 incomplete".
func ProjectCounts(rows []Project) string {
	hit := lists.Count(rows, func(p Project) bool { return len(p.Findings) > 0 })
	sentence := plaintext.Number(hit) + " of " + plaintext.Number(len(rows)) + " with findings"
	if incomplete := lists.Count(rows, func(p Project) bool { return len(p.Problems) > 0 }); incomplete > 0 {
		sentence += ", " + plaintext.Number(incomplete) + " incomplete"
	}
	return sentence
}

// affectedPackages lists each affected package with the lockfiles that have it, worst first.
func affectedPackages(groups []Group) []AffectedPackage {
	nameAtVersion := func(g Group) string { return g.Findings[0].Package.NameAtVersion() }
	return lists.Map(lists.GroupBy(groups, nameAtVersion), func(copies []Group) AffectedPackage {
		var bad AffectedPackage
		seen := map[string]bool{}
		for _, g := range copies {
			bad.Lockfiles = append(bad.Lockfiles, g.Findings[0].Lockfile)
			for _, f := range g.Findings {
				if !seen[f.Advisory.ID] {
					bad.Findings, seen[f.Advisory.ID] = append(bad.Findings, f), true
				}
			}
		}
		return bad
	})
}
