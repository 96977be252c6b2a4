package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/purl"
)

// vex is the statements of all documents, indexed by the advisories that they name.
type vex struct {
	statements []statement
	claims     []claims
	index      index
}

// release is a package and, unless that is empty, one version of it.
type release struct{ name, version string }

// claims is what one statement is about.
type claims struct {
	// packages holds the products that are npm packages: true for those that list no subcomponent.
	packages map[release]bool
	// holders has, for each subcomponent, the products that list it.
	holders map[release][]holder
	// exact holds the subcomponents of the products that fscan named, which stand for one lockfile alone.
	exact map[part]bool
}

// part is a package in a product, both as URLs.
type part struct{ product, subcomponent string }

// holder is an npm package, or else something outside npm, such as an image.
type holder struct {
	release
	id string
}

func newVEX(statements []statement) vex {
	v := vex{statements: statements, index: index{}}
	for position, s := range statements {
		about := claims{map[release]bool{}, map[release][]holder{}, map[part]bool{}}
		for _, p := range s.products {
			if purl.IsProduct(p.id) {
				for _, id := range p.subcomponents {
					about.exact[part{p.id, id}] = true
				}
				continue
			}
			r := releaseOf(p.id)
			if r.name != "" {
				about.packages[r] = about.packages[r] || len(p.subcomponents) == 0
			}
			for _, id := range p.subcomponents {
				if held := releaseOf(id); held.name != "" {
					about.holders[held] = append(about.holders[held], holder{r, p.id})
				}
			}
		}
		v.claims = append(v.claims, about)
		for _, id := range s.ids {
			v.index[subjectOf(id, "")] = append(v.index[subjectOf(id, "")], position)
		}
	}
	return v
}

// releaseOf is the zero value for what is not an npm package.
func releaseOf(id string) release {
	name, version, _ := purl.Parse(id)
	return release{name, strings.TrimPrefix(version, "v")}
}

// silencing returns the newest statement about f, if that silences it.
func (v vex) silencing(f *facts.Finding, project Project) *statement {
	var newest *statement
	// The project may be any of the images or repositories that list the package.
	outside := map[string]*statement{}
	for _, position := range v.index.lookUp(idsOf(f.Advisory), []string{""}) {
		s, about := &v.statements[position], v.claims[position]
		if about.cover(f, project, s.silences()) || (about.exact[part{project.Product, f.Package.URL()}] && s.isNamedAfter(f.Advisory)) {
			newest = later(newest, s)
		}
		for _, h := range about.holdersOf(f) {
			if h.name == "" {
				outside[h.id] = later(outside[h.id], s)
			}
		}
	}
	// Where those disagree, the one that leaves the finding speaks for them all.
	var speaker *statement
	for _, id := range slices.Sorted(maps.Keys(outside)) {
		switch s := outside[id]; {
		case speaker == nil || speaker.silences() == s.silences():
			speaker = later(speaker, s)
		case speaker.silences():
			speaker = s
		}
	}
	if speaker != nil && (newest == nil || speaker.overrules(newest)) {
		newest = speaker
	}
	if newest == nil || !newest.silences() {
		return nil
	}
	return newest
}

// later returns next unless it is older than known, which may be nil.
func later(known, next *statement) *statement {
	if known != nil && next.timestamp.Before(known.timestamp) {
		return known
	}
	return next
}

// overrules settles a tie in favour of the finding.
func (s statement) overrules(other *statement) bool {
	return s.timestamp.After(other.timestamp) || (s.timestamp.Equal(other.timestamp) && !s.silences())
}

func (s statement) silences() bool { return facts.VEXStatus(s.status).Silences() }

// isNamedAfter leaves the statement's aliases aside, since two advisories with different verdicts may list one CVE.
func (s statement) isNamedAfter(a facts.Advisory) bool {
	return slices.ContainsFunc(idsOf(a), func(id string) bool { return strings.EqualFold(id, s.ids[0]) })
}

func (s statement) restsOnUsage() bool {
	return strings.HasPrefix(s.impactStatement, facts.MadeByProgram)
}

func (s statement) reason() string {
	parts := []string{"VEX " + s.status, s.justification, s.impactStatement}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func (c claims) holdersOf(f *facts.Finding) []holder {
	return slices.Concat(c.holders[release{f.Package.Name, f.Package.Version}], c.holders[release{name: f.Package.Name}])
}

// cover reports whether the products include f's package, its project, or all of its workspaces.
func (c claims) cover(f *facts.Finding, project Project, silences bool) bool {
	speakers := map[release]bool{}
	for r, isWhole := range c.packages {
		if r.name == f.Package.Name && (r.version == "" || r.version == f.Package.Version) {
			return true
		}
		speakers[r] = isWhole
	}
	for _, h := range c.holdersOf(f) {
		speakers[h.release] = h.name != ""
	}
	covered := map[string]bool{}
	for r, speaks := range speakers {
		version := strings.TrimPrefix(project.Versions[r.name], "v")
		// A project that states no version may be the one that is affected, but is not known to be the one that is not.
		mayBe := version == "" && !silences
		covered[r.name] = covered[r.name] || (speaks && (r.version == "" || r.version == version || mayBe))
	}
	if covered[project.Name] {
		return true
	}
	// What is said of one workspace, or of a library, does not speak for the others.
	return len(f.Workspaces) > 0 && !slices.ContainsFunc(f.Workspaces, func(name string) bool { return !covered[name] })
}

func (s statement) String() string {
	var products []string
	for _, p := range s.products {
		products = append(append(products, p.id), p.subcomponents...)
	}
	return fmt.Sprintf("%s is %s in %s as of %s",
		strings.Join(s.ids, ", "), s.status, strings.Join(products, ", "), s.timestamp.UTC().Format(time.RFC3339))
}
