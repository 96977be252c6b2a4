package inputs

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// accountFor gives the account of a graph, which reports call path.
func (o Options) accountFor(path string, g *lockfile.Graph) notices.Account {
	a := notices.Account{Path: path, Item: "entry", Ledger: g.Account}
	uncheckable := 0
	for i := range g.Packages {
		p := &g.Packages[i]
		if matcher.IsCheckable(p) {
			a.HasCheckable = true
			return a
		}
		if !IsOwn(p) && p.Source != lockfile.Other {
			uncheckable++
		}
	}
	isOutdated := slices.ContainsFunc(g.Gaps, func(gap lockfile.Gap) bool { return !gap.Answered })
	isSBOM := g.Format == lockfile.CycloneDX || g.Format == lockfile.SPDX
	switch {
	case uncheckable > 0:
		a.Idle = "none of its packages is a version from an npm registry; " +
			"look at them with fscan list, and pass --allow-incomplete if that is as it should be"
	case isOutdated:
		a.Idle = "it has none of the packages that the project asks for; run the project's install, and scan again"
	case isSBOM && !o.AllowNoLockfiles:
		a.Idle = "it lists no npm package; export it again from the JavaScript project, or pass --allow-no-lockfiles"
	}
	return a
}

// IsOwn reports whether p is a workspace or a folder of the project.
func IsOwn(p *lockfile.Package) bool {
	return p.Source == lockfile.Workspace || (p.Source == lockfile.File && p.Dir != "")
}
