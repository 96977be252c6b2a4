package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/report"
)

// statement is one OpenVEX statement.
type statement struct {
	Vulnerability struct {
		Name    string   `json:"name"`
		Aliases []string `json:"aliases"`
	} `json:"vulnerability"`
	Products        []component `json:"products"`
	Status          string      `json:"status"`
	Justification   string      `json:"justification"`
	ImpactStatement string      `json:"impact_statement"`
	Timestamp       time.Time   `json:"timestamp"`
}

type component struct {
	ID          string `json:"@id"`
	Identifiers struct {
		PURL string `json:"purl"`
	} `json:"identifiers"`
	Subcomponents []component `json:"subcomponents"`
}

func parseVEX(file string, data []byte) ([]statement, error) {
	var document struct {
		Context    string      `json:"@context"`
		Timestamp  time.Time   `json:"timestamp"`
		Statements []statement `json:"statements"`
	}
	if err := json.Unmarshal(data, &document); err != nil {
		offset, cause := int64(0), err.Error()
		if at, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset, cause = at.ByteOffset, at.Err.Error()
		} else if at, ok := errors.AsType[*json.SemanticError](err); ok {
			offset, cause = at.ByteOffset, "unexpected value at "+cmp.Or(string(at.JSONPointer), "the top")
		}
		line := lineAfter(data[:min(int(offset), len(data))])
		return nil, fileError(file, line, "not valid OpenVEX 0.2: "+cause+"; correct it, or take it out of vex")
	}
	if !strings.HasPrefix(document.Context, "https://openvex.dev/ns") {
		return nil, fileError(file, 1, `not an OpenVEX document; its "@context" must be https://openvex.dev/ns/v0.2.0`)
	}
	statuses := []string{"not_affected", "affected", "fixed", "under_investigation"}
	for i := range document.Statements {
		s := &document.Statements[i]
		var fault string
		switch {
		case s.Vulnerability.Name == "":
			fault = "names no vulnerability; add vulnerability.name"
		case !slices.Contains(statuses, s.Status):
			fault = fmt.Sprintf("has the status %q; %s", s.Status, suggest(s.Status, statuses))
		case s.Status == "not_affected" && s.Justification == "" && s.ImpactStatement == "":
			fault = "is not_affected without a reason; add justification or impact_statement"
		}
		if fault != "" {
			return nil, fileError(file, lineOf(data, cmp.Or(s.Vulnerability.Name, "statements")), fmt.Sprintf("statement %d %s", i+1, fault))
		}
		if s.Timestamp.IsZero() {
			s.Timestamp = document.Timestamp
		}
	}
	return document.Statements, nil
}

// vex is the statements of all documents, indexed by the packages that they name.
type vex struct {
	statements []statement
	products   []products
	index      index
}

// release is a package and, unless that is empty, one version of it.
type release struct{ name, version string }

// products is what one statement is about.
type products struct {
	named map[release]bool
	// whole holds the names of the products that list no subcomponent.
	whole map[string]bool
	// holders names the products that list a subcomponent; "" is one that is no package.
	holders map[release][]string
}

func newVEX(statements []statement) vex {
	v := vex{statements: statements, index: index{}}
	for position, s := range statements {
		about := products{map[release]bool{}, map[string]bool{}, map[release][]string{}}
		var names []string
		for _, product := range s.Products {
			r := product.release()
			about.named[r], names = true, append(names, r.name)
			about.whole[r.name] = about.whole[r.name] || len(product.Subcomponents) == 0
			for _, subcomponent := range product.Subcomponents {
				part := subcomponent.release()
				about.holders[part], names = append(about.holders[part], r.name), append(names, part.name)
			}
		}
		v.products = append(v.products, about)
		for name := range setOf(names) {
			for _, id := range s.ids() {
				v.index[subjectOf(id, name)] = append(v.index[subjectOf(id, name)], position)
			}
		}
	}
	return v
}

// silencing returns the newest statement about f, if that silences it.
func (v vex) silencing(f *report.Finding, project Project) *statement {
	var newest *statement
	// A statement about all of f's workspaces is about the first.
	names := append([]string{f.Package.Name, project.Name}, f.Workspaces[:min(len(f.Workspaces), 1)]...)
	for _, position := range v.index.lookUp(idsOf(f.Advisory), names) {
		s := &v.statements[position]
		if v.products[position].cover(f, project) && (newest == nil || !s.Timestamp.Before(newest.Timestamp)) {
			newest = s
		}
	}
	if newest == nil || newest.Status != "not_affected" && newest.Status != "fixed" {
		return nil
	}
	return newest
}

func (s statement) reason() string {
	parts := []string{"VEX " + s.Status, s.Justification, s.ImpactStatement}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func (p products) cover(f *report.Finding, project Project) bool {
	exact, anyVersion := release{f.Package.Name, f.Package.Version}, release{name: f.Package.Name}
	holders := setOf(slices.Concat(p.holders[exact], p.holders[anyVersion]))
	speaksFor := func(name string) bool { return p.whole[name] || holders[name] }
	// An image or repository that lists the package is taken for this project.
	if p.named[exact] || p.named[anyVersion] || holders[""] || speaksFor(project.Name) {
		return true
	}
	// What is said of one workspace, or of a library, does not speak for the others.
	return len(f.Workspaces) > 0 && !slices.ContainsFunc(f.Workspaces, func(name string) bool { return !speaksFor(name) })
}

// release is the zero value for a component that is not an npm package.
func (c component) release() release {
	name, version, _ := purl.Parse(cmp.Or(c.Identifiers.PURL, c.ID))
	return release{name, version}
}

func (s statement) ids() []string {
	return append([]string{s.Vulnerability.Name}, s.Vulnerability.Aliases...)
}

func (s statement) String() string {
	var products []string
	for _, product := range s.Products {
		for _, c := range append([]component{product}, product.Subcomponents...) {
			products = append(products, cmp.Or(c.Identifiers.PURL, c.ID))
		}
	}
	return fmt.Sprintf("%s is %s in %s as of %s",
		strings.Join(s.ids(), ", "), s.Status, strings.Join(products, ", "), s.Timestamp.UTC().Format(time.RFC3339))
}
