package scan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

func describePackage(p matcher.Package) facts.Package {
	described := facts.Package{Name: p.Name, Version: p.Version, Scope: string(p.Scope), Direct: p.Direct}
	if p.Source == lockfile.Registry {
		described.PURL = purl.Format(p.Name, p.Version)
	}
	return described
}

func (s *Scanner) describeLockfile(in *inputs.Input, n *notices.List) *facts.Lockfile {
	g := in.Chosen
	if g == nil || in.Kind == inputs.Program {
		return nil
	}
	described := &facts.Lockfile{Path: in.Path, Format: string(g.Format), Project: filepath.Base(filepath.Dir(in.File()))}
	described.Repository = in.Repository
	if in.IsLoose {
		described.Project = in.Path
	} else if root := &in.Whole.Packages[in.Whole.Roots[0]]; root.Name != root.Dir {
		described.Project = strings.Clone(root.Name)
	}
	packages := matcher.Packages(g)
	omitDev := in.Policy.Summary().OmitDev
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
		if inputs.IsOwn(&g.Packages[p.Entries[0]]) {
			described.Own++
		}
		if p.Source == lockfile.Registry {
			s.noteUnreadableVersion(in, g.Format, p, n)
		}
	}
	described.Product = s.productOf(in, in.Whole)
	if s.options.Licenses {
		described.Components = components(s.withLicenses(in))
	} else if s.options.Components {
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
func (s *Scanner) noteUnreadableVersion(in *inputs.Input, format lockfile.Format, p matcher.Package, n *notices.List) {
	remedy := "export the SBOM with exact versions"
	if _, isLockfile := project.ManagerOf(format); isLockfile {
		remedy = "regenerate the lockfile"
	} else if format == lockfile.Installed {
		remedy = "look at its folder, or install it again"
	}
	note := n.Warn
	if known, _ := s.advisories.lookUp(p.Name); len(s.options.wanted(known.counted)) > 0 {
		note = n.Problem
	}
	note(facts.UnreadableVersion, in.Path, p.Line, fmt.Sprintf("%s was not checked, since %q is not a version; %s", p.Name, p.Version, remedy))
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
			c.License = cmp.Or(c.License, g.Packages[entry].License)
			for _, d := range g.Packages[entry].Dependencies {
				to := componentOf[d.To]
				if to != i {
					c.DependsOn = append(c.DependsOn, to)
				}
				if d.Name != "" && d.Name != packages[to].Name && !slices.Contains(list[to].Aliases, d.Name) {
					list[to].Aliases = append(list[to].Aliases, d.Name)
				}
			}
		}
		slices.Sort(c.DependsOn)
		c.DependsOn = slices.Compact(c.DependsOn)
	}
	return list
}
