package lockfile

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// extension is a rule of packageExtensions, with the dependencies that it adds.
type extension struct {
	project.Extension
	needs []declaration
}

// readExtensions indexes the rules by the name of the package that they extend.
func (c *comparison) readExtensions() map[string][]extension {
	extensions := map[string][]extension{}
	for _, e := range c.manager().ReadExtensions(c.fsys, c.beside()) {
		if len(extensions[e.Name]) < maxNamesakes {
			needs := slices.DeleteFunc(declarations(e.Rule), func(d declaration) bool { return d.kind == Development })
			extensions[e.Name] = append(extensions[e.Name], extension{e, needs[:min(len(needs), maxNamesakes)]})
		}
	}
	return extensions
}

// extend calls visit with each dependency that an extension adds to a package.
// known is the package's own edge of that name, or nil.
func (c *comparison) extend(visit func(from int, e extension, d declaration, known *Dependency)) {
	extensions := c.readExtensions()
	for from := range c.Packages {
		rules := extensions[c.Packages[from].Name]
		if len(rules) == 0 {
			continue
		}
		edges := edgesByName(c.Packages[from].Dependencies)
		for _, e := range rules {
			if c.ranges.Excludes(e.Range, c.Packages[from].Version) {
				continue
			}
			for _, d := range e.needs {
				var known *Dependency
				if i, ok := edges[d.name]; ok {
					known = &c.Packages[from].Dependencies[i]
				}
				visit(from, e, d, known)
			}
		}
	}
}

// linkExtensions adds the edges that Berry locks the targets of, and does not list.
func (r *berryReader) linkExtensions() {
	reported := map[declaration]bool{}
	r.extend(func(from int, e extension, d declaration, known *Dependency) {
		if known != nil || d.kind != Regular {
			return
		}
		d.spec = spec.TrimNPM(d.spec)
		if to := r.resolve(from, d); to != none {
			edge := d.edge(to)
			edge.Extension = e.Rule.Key()
			r.Link(from, edge)
		} else if !reported[d] {
			reported[d] = true
			r.addGap(r.staleGap(r.beside(e.File), d, notLocked))
			r.doubtNamesakes(r.index, d)
		}
	})
}
