package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// statement is one OpenVEX statement.
type statement struct {
	// ids holds the vulnerability's name, then its aliases.
	ids                                    []string
	products                               []product
	status, justification, impactStatement string
	timestamp                              time.Time
}

// product holds identifiers, which for npm packages are package URLs.
type product struct {
	id            string
	subcomponents []string
}

// vexReader keeps the first error, as configReader does.
type vexReader struct {
	file string
	err  error
}

func (r *vexReader) fail(at doctree.Node, message string) {
	if r.err == nil {
		r.err = fileError(r.file, at.Line(), message)
	}
}

func parseVEX(file string, data []byte) ([]statement, error) {
	document, err := doctree.ParseJSON(data)
	if err == nil {
		err = document.CheckKeys()
	}
	if syntax, ok := errors.AsType[*doctree.Error](err); ok {
		return nil, fileError(file, syntax.Line, "not valid OpenVEX 0.2: "+syntax.Message+"; correct it, or take it out of vex")
	} else if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(document.Get("@context").Text(), "https://openvex.dev/ns") {
		return nil, fileError(file, 1, `not an OpenVEX document; its "@context" must be https://openvex.dev/ns/v0.2.0`)
	}
	r := vexReader{file: file}
	issued := r.time(document.Get("timestamp"), time.Time{})
	var statements []statement
	for node := range r.list(document, "statements").All() {
		if statements = append(statements, r.statement(node, issued)); r.err != nil {
			break
		}
	}
	return statements, r.err
}

func (r *vexReader) statement(node doctree.Node, issued time.Time) statement {
	vulnerability := node.Get("vulnerability")
	s := statement{
		ids:             []string{vulnerability.Get("name").Text()},
		status:          node.Get("status").Text(),
		justification:   node.Get("justification").Text(),
		impactStatement: node.Get("impact_statement").Text(),
		timestamp:       r.time(node.Get("timestamp"), issued),
	}
	statuses := []string{"not_affected", "affected", "fixed", "under_investigation"}
	switch {
	case s.ids[0] == "":
		r.fail(node, "this statement names no vulnerability; add vulnerability.name")
	case !slices.Contains(statuses, s.status):
		r.fail(node, fmt.Sprintf("this statement has the status %.100q; %s", s.status, suggest(s.status, statuses)))
	case s.status == "not_affected" && s.justification == "" && s.impactStatement == "":
		r.fail(node, "this statement is not_affected without a reason; add justification or impact_statement")
	}
	for alias := range r.list(vulnerability, "aliases").All() {
		s.ids = append(s.ids, alias.Text())
	}
	for item := range r.list(node, "products").All() {
		p := product{id: r.identifier(item)}
		for subcomponent := range r.list(item, "subcomponents").All() {
			p.subcomponents = append(p.subcomponents, r.identifier(subcomponent))
		}
		if r.err != nil {
			break
		}
		s.products = append(s.products, p)
	}
	return s
}

// list refuses any other value: subcomponents that went unread would widen a statement to all packages.
func (r *vexReader) list(holder doctree.Node, key string) doctree.Node {
	node := holder.Get(key)
	if node.Kind() == doctree.Map || node.Text() != "" {
		r.fail(node, key+" must be a list; put it in [ ]")
	}
	return node
}

func (r *vexReader) identifier(component doctree.Node) string {
	if component.Kind() != doctree.Map {
		r.fail(component, `a product or subcomponent must be an object, such as {"@id": "pkg:npm/NAME"}`)
	}
	return strings.TrimSpace(cmp.Or(component.Get("identifiers").Get("purl").Text(), component.Get("@id").Text()))
}

// time also takes the looser forms of ISO 8601 that scripts write. One with no zone is in UTC.
func (r *vexReader) time(node doctree.Node, otherwise time.Time) time.Time {
	text := strings.ToUpper(strings.TrimSpace(node.Text()))
	if text == "" && node.Len() == 0 {
		return otherwise
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, zone := range []string{"Z07:00", "Z0700", "Z07", ""} {
		if moment, err := time.Parse("2006-01-02T15:04:05"+zone, text); err == nil {
			return moment
		}
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		r.fail(node, fmt.Sprintf("the timestamp is %.100q; write one such as 2027-03-31T12:00:00Z", node.Text()))
	}
	return day
}
