package scan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// Listing is every package of a selection. Its JSON form is a contract.
type Listing struct {
	SchemaVersion int            `json:"schemaVersion"`
	Complete      bool           `json:"complete"`
	Packages      []Listed       `json:"packages"`
	Warnings      []facts.Notice `json:"warnings"`
	Problems      []facts.Notice `json:"problems"`
}

// Listed is one version of one package in one lockfile.
type Listed struct {
	facts.Package
	Lockfile string `json:"lockfile"`
	Line     int    `json:"line"`
	Source   string `json:"source"`
}

// List reads the selection without matching it. Only the flag --omit dev, not the
// policy file, leaves packages out: the list is of what was read.
func (s *Selection) List(ctx context.Context) (*Listing, error) {
	lists := make([][]Listed, len(s.inputs))
	n, err := s.each(ctx, nil, func(i int, v view) error {
		for _, p := range matcher.Packages(v.chosen) {
			if p.Scope != lockfile.Dev || s.options.Omit != "dev" {
				p.Name, p.Version = strings.Clone(p.Name), strings.Clone(p.Version)
				lists[i] = append(lists[i], Listed{describePackage(p), s.inputs[i].path, p.Line, string(p.Source)})
			}
		}
		slices.SortFunc(lists[i], func(a, b Listed) int {
			if c := strings.Compare(a.Name, b.Name); c != 0 {
				return c
			}
			return cmp.Or(semver.Order(a.Version, b.Version), strings.Compare(a.Source, b.Source))
		})
		return nil
	})
	problems := n.problemsOfReading()
	return &Listing{facts.SchemaVersion, len(problems) == 0, slices.Concat(lists...), ordered(n.warnings), problems}, err
}

// Graphs returns the chosen part of each lockfile, with Path as a report gives it,
// and the problems met in reading them.
func (s *Selection) Graphs(ctx context.Context) ([]*lockfile.Graph, []facts.Notice, error) {
	graphs := make([]*lockfile.Graph, len(s.inputs))
	n, err := s.each(ctx, nil, func(i int, v view) error {
		graphs[i], v.chosen.Path = v.chosen, s.inputs[i].path
		return nil
	})
	return slices.DeleteFunc(graphs, func(g *lockfile.Graph) bool { return g == nil }), n.problemsOfReading(), err
}

func describePackage(p matcher.Package) facts.Package {
	described := facts.Package{Name: p.Name, Version: p.Version, Scope: string(p.Scope), Direct: p.Direct}
	if p.Source == lockfile.Registry {
		described.PURL = purl.Format(p.Name, p.Version)
	}
	return described
}

func (s *Scanner) describeLockfile(in *input, v view, n *notices) *facts.Lockfile {
	g := v.chosen
	described := &facts.Lockfile{Path: in.path, Format: string(g.Format), Project: filepath.Base(filepath.Dir(in.file()))}
	if in.target.isLoose {
		described.Project = in.path
	} else if project := &v.whole.Packages[v.whole.Roots[0]]; project.Name != project.Dir {
		described.Project = strings.Clone(project.Name)
	}
	packages := matcher.Packages(g)
	omitDev := in.policy.Summary().OmitDev
	described.LeftOut = map[string]int{}
	for _, p := range packages {
		if omitDev && p.Scope == lockfile.Dev {
			described.LeftOut["omit-dev"]++
			continue
		}
		if p.Checkable() {
			described.Packages++
			continue
		}
		described.NotChecked++
		described.LeftOut[whyLeftOut(p)]++
		if isOwn(&g.Packages[p.Entries[0]]) {
			described.Own++
		}
		if p.Source == lockfile.Registry {
			s.noteUnreadableVersion(in, g.Format, p, n)
		}
	}
	if s.options.Components {
		described.Components = components(g)
	}
	return described
}

// whyLeftOut gives the reason for which advisories cannot describe a package.
func whyLeftOut(p matcher.Package) string {
	if p.Source == lockfile.Registry {
		return string(facts.UnreadableVersion)
	}
	return string(p.Source)
}

// noteUnreadableVersion makes a problem of it where the package may be affected.
func (s *Scanner) noteUnreadableVersion(in *input, format lockfile.Format, p matcher.Package, n *notices) {
	remedy := "export the SBOM with exact versions"
	if _, isLockfile := project.ManagerOf(format); isLockfile {
		remedy = "regenerate the lockfile"
	} else if format == lockfile.Installed {
		remedy = "look at its folder, or install it again"
	}
	note := n.warn
	if known, _ := s.advisories.lookUp(p.Name); len(s.options.wanted(known.counted)) > 0 {
		note = n.problem
	}
	note(facts.UnreadableVersion, in.path, p.Line, fmt.Sprintf("%s was not checked, since %q is not a version; %s", p.Name, p.Version, remedy))
}

// packageNames lists the names that a scan will look up, as far as that can be told beforehand.
func (s *Selection) packageNames(ctx context.Context) []string {
	lists := make([][]string, len(s.inputs))
	// The scan itself reports what cannot be read.
	found, _ := s.each(ctx, nil, func(i int, v view) error {
		for _, g := range append(v.before, v.chosen) {
			for _, name := range matcher.Names(g) {
				lists[i] = append(lists[i], strings.Clone(name))
			}
		}
		return nil
	})
	for _, p := range found.pins {
		lists = append(lists, matcher.Names(p.graph))
	}
	return append([]string{}, slices.Concat(lists...)...)
}

// isOwn reports whether p is a workspace or a folder of the project.
func isOwn(p *lockfile.Package) bool {
	return p.Source == lockfile.Workspace || (p.Source == lockfile.File && p.Dir != "")
}

// components lists the distinct packages of g, after the project, with their edges.
// It keeps development ones under --omit dev, since malware among them is reported.
func components(g *lockfile.Graph) []facts.Component {
	root := &g.Packages[g.Roots[0]]
	packages := matcher.Packages(g)
	project := slices.IndexFunc(packages, func(p matcher.Package) bool { return slices.Contains(p.Entries, g.Roots[0]) })
	if project >= 0 {
		packages = slices.Delete(packages, project, project+1)
	}
	packages = slices.Insert(packages, 0, matcher.Package{
		Name: root.Name, Version: root.Version, Source: lockfile.Workspace, Scope: lockfile.Prod, Entries: g.Roots[:1],
	})
	componentOf := make([]int, len(g.Packages))
	for i, p := range packages {
		for _, entry := range p.Entries {
			componentOf[entry] = i
		}
	}
	list := make([]facts.Component, len(packages))
	for i, p := range packages {
		c := &list[i]
		c.Package, c.Source = describePackage(p), string(p.Source)
		for _, entry := range p.Entries {
			c.Integrity = cmp.Or(c.Integrity, g.Packages[entry].Integrity)
			for _, d := range g.Packages[entry].Dependencies {
				if to := componentOf[d.To]; to != i {
					c.DependsOn = append(c.DependsOn, to)
				}
			}
		}
		slices.Sort(c.DependsOn)
		c.DependsOn = slices.Compact(c.DependsOn)
	}
	return list
}
