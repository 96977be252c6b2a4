package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// fewProjects is the most lockfiles that a report tells without a table of them.
const fewProjects = 3

// projectRow is one lockfile, or one place that could not be read.
type projectRow struct {
	// Lockfile has only its Path where unread is set.
	Lockfile
	unread bool
	// findings are in the order of urgency.
	findings []Finding
	problems []Notice
}

// badPackage is one version of one package, across the lockfiles that have it.
type badPackage struct {
	// findings are in the order of urgency, and hold each advisory once.
	findings  []Finding
	lockfiles []string
}

// unchecked counts what a reader should worry about: entries that advisories
// cannot describe, apart from the project's own code.
func (l Lockfile) unchecked() int { return max(l.NotChecked-l.Own, 0) }

// The kinds of input. Only a lockfile has a package manager, and so commands.
func (l Lockfile) isSBOM() bool       { return l.Format == "cyclonedx" || l.Format == "spdx" }
func (l Lockfile) isOnePackage() bool { return l.Format == "package" }
func (l Lockfile) isLockfile() bool {
	return !l.isSBOM() && !l.isOnePackage() && l.Format != "installed"
}

func (r *Report) lockfilesByPath() map[string]Lockfile {
	byPath := make(map[string]Lockfile, len(r.Lockfiles))
	for _, l := range r.Lockfiles {
		byPath[l.Path] = l
	}
	return byPath
}

// title names what was scanned: a project or two, or how many there are.
func (r *Report) title() string {
	names := distinct(mapped(r.Lockfiles, func(l Lockfile) string { return cmp.Or(l.Project, l.Path) }))
	if len(names) > fewProjects {
		return plaintext.Count(len(r.projects()), "project")
	}
	return someOf(names, fewProjects)
}

// hasManyProjects reports whether the report opens with a table of projects. A
// review of a change does so only if the change brings findings.
func (r *Report) hasManyProjects() bool {
	nothingNew := r.Policy.Since != "" && count(r.Findings, isPreexisting) == len(r.Findings)
	mostRows := len(r.Lockfiles) + len(r.Problems)
	return !nothingNew && mostRows > fewProjects && len(r.projects()) > fewProjects
}

// projects lists those with findings, worst first, then those with problems, then the rest.
func (r *Report) projects() []projectRow {
	var rows []projectRow
	byPath, byManifest := map[string]int{}, map[string]int{}
	for i, l := range r.Lockfiles {
		rows = append(rows, projectRow{Lockfile: l})
		byPath[l.Path], byManifest[path.Join(path.Dir(l.Path), "package.json")] = i, i
	}
	rowOf := func(file string) *projectRow {
		i, known := byPath[file]
		if !known {
			i, known = byManifest[file]
		}
		if !known {
			i, byPath[file] = len(rows), len(rows)
			rows = append(rows, projectRow{Lockfile: Lockfile{Path: file}, unread: true})
		}
		return &rows[i]
	}
	for _, f := range sortedBy(r.Findings, compareUrgency) {
		row := rowOf(f.Lockfile)
		row.findings, row.unread = append(row.findings, *f), false
	}
	for _, n := range r.Problems {
		if n.Path != "" {
			row := rowOf(n.Path)
			row.problems = append(row.problems, n)
		}
	}
	slices.SortStableFunc(rows, func(a, b projectRow) int {
		if len(a.findings) > 0 && len(b.findings) > 0 {
			return cmp.Or(compareClass(&a.findings[0], &b.findings[0]), cmp.Compare(len(b.findings), len(a.findings)))
		}
		return cmp.Or(cmp.Compare(len(b.findings), len(a.findings)), trueFirst(len(a.problems) > 0, len(b.problems) > 0))
	})
	return rows
}

func (p projectRow) needsAttention() bool { return len(p.findings)+len(p.problems) > 0 }

// worst is the row's state in a word, such as "malware", "high" or "incomplete".
func (p projectRow) worst() string {
	switch {
	case len(p.findings) > 0:
		return worstOf(p.findings)
	case len(p.problems) > 0:
		return "incomplete"
	}
	return "none"
}

// summary counts the row's findings and problems.
func (p projectRow) summary() string {
	var parts []string
	if len(p.findings) > 0 {
		counted, worst := plaintext.Count(len(p.findings), "finding"), worstSeverity(p.findings)
		if n := count(p.findings, func(f Finding) bool { return f.Advisory.Severity == worst }); n < len(p.findings) {
			counted += ", " + plaintext.Number(n) + " " + worst
		}
		parts = append(parts, counted)
	}
	if blocking := count(p.findings, isBlocking); blocking < len(p.findings) {
		parts = append(parts, plaintext.Number(blocking)+" blocking")
	}
	if state := presence(p.findings); state != "" {
		parts = append(parts, state)
	}
	if len(p.problems) > 0 {
		parts = append(parts, plaintext.Count(len(p.problems), "problem"))
	}
	return cmp.Or(strings.Join(parts, "; "), "no findings")
}

// projectCounts returns, for instance, "3 of 50 with findings, 1 incomplete".
func projectCounts(rows []projectRow) string {
	hit := count(rows, func(p projectRow) bool { return len(p.findings) > 0 })
	sentence := plaintext.Number(hit) + " of " + plaintext.Number(len(rows)) + " with findings"
	if incomplete := count(rows, func(p projectRow) bool { return len(p.problems) > 0 }); incomplete > 0 {
		sentence += ", " + plaintext.Number(incomplete) + " incomplete"
	}
	return sentence
}

// badPackages lists each affected package with the lockfiles that have it, worst first.
func (r *Report) badPackages() []badPackage {
	nameAtVersion := func(g packageGroup) string { return g.findings[0].Package.nameAtVersion() }
	return mapped(groupBy(r.groups(kindConfirmed), nameAtVersion), func(copies []packageGroup) badPackage {
		var bad badPackage
		seen := map[string]bool{}
		for _, g := range copies {
			bad.lockfiles = append(bad.lockfiles, g.findings[0].Lockfile)
			for _, f := range g.findings {
				if !seen[f.Advisory.ID] {
					bad.findings, seen[f.Advisory.ID] = append(bad.findings, f), true
				}
			}
		}
		return bad
	})
}
