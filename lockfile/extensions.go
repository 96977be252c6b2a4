package lockfile

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// extension is a rule of packageExtensions, by which a project adds to what a package needs.
type extension struct {
	key, file string
	selector  project.Selector
	needs     []declaration
}

// readExtensions indexes the rules by the name of the package that they extend.
func (b *builder) readExtensions() map[string][]extension {
	extensions := map[string][]extension{}
	for _, place := range b.manager().Extensions {
		for rule := range b.section(place.File, place.Keys...).All() {
			name, request := spec.SplitName(rule.Key())
			needs := slices.DeleteFunc(declarations(rule), func(d declaration) bool { return d.kind == Development })
			if len(extensions[name]) < maxNamesakes {
				needs = needs[:min(len(needs), maxNamesakes)]
				e := extension{rule.Key(), b.beside(place.File), project.Selector{Name: name, Range: request}, needs}
				extensions[name] = append(extensions[name], e)
			}
		}
	}
	return extensions
}

// extend calls visit with each dependency that an extension adds to a package.
// known is the package's own edge of that name, or nil.
func (b *builder) extend(visit func(from int, e extension, d declaration, known *Dependency)) {
	extensions := b.readExtensions()
	for from := range b.Packages {
		rules := extensions[b.Packages[from].Name]
		if len(rules) == 0 {
			continue
		}
		edges := edgesByName(b.Packages[from].Dependencies)
		for _, e := range rules {
			if b.ranges.Excludes(e.selector.Range, b.Packages[from].Version) {
				continue
			}
			for _, d := range e.needs {
				var known *Dependency
				if i, ok := edges[d.name]; ok {
					known = &b.Packages[from].Dependencies[i]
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
			edge.Extension = e.key
			r.Link(from, edge)
		} else if !reported[d] {
			reported[d] = true
			r.addGap(r.staleGap(e.file, d, notLocked))
			r.doubtNamesakes(r.index, d)
		}
	})
}

// checkExtensions finds what pnpm, which lists such edges like any other, has yet to add.
func (r *pnpmReader) checkExtensions() {
	r.extend(func(from int, e extension, d declaration, known *Dependency) {
		wanted := r.wanted(from, d.name, d.spec)
		if !r.installs(d) || wanted == dropped || r.ignored[d.name] {
			return
		}
		if known == nil || d.kind != Peer && !r.answers(known.To, d.name, wanted) {
			r.addMinorGap(r.staleGap(e.file, d, notLocked))
		}
	})
}
