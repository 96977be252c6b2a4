package policy

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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
		return nil, fileError(file, lineAfter(data[:min(int(offset), len(data))]), "not valid OpenVEX 0.2: "+cause+"; correct it, or take it out of vex")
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

// silencingReason returns why the newest statement about f silences it, if it does.
func silencingReason(statements []statement, f *report.Finding, roots []Root) string {
	var newest *statement
	for i := range statements {
		if s := &statements[i]; s.isAbout(f, roots) && (newest == nil || !s.Timestamp.Before(newest.Timestamp)) {
			newest = s
		}
	}
	if newest == nil || newest.Status != "not_affected" && newest.Status != "fixed" {
		return ""
	}
	parts := []string{"VEX " + newest.Status, newest.Justification, newest.ImpactStatement}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func (s *statement) isAbout(f *report.Finding, roots []Root) bool {
	known := func(id string) bool { return hasID(f.Advisory, id) }
	if !known(s.Vulnerability.Name) && !slices.ContainsFunc(s.Vulnerability.Aliases, known) {
		return false
	}
	isPackage := func(c component) bool {
		name, version := c.npmPackage()
		return name == f.Package.Name && (version == "" || version == f.Package.Version)
	}
	var workspaces []string
	for _, product := range s.Products {
		name, _ := product.npmPackage()
		switch listed := slices.ContainsFunc(product.Subcomponents, isPackage); {
		case isPackage(product):
			return true
		case !listed && len(product.Subcomponents) > 0:
		case name == "" && listed, len(roots) > 0 && name == roots[0].Name:
			// An image or repository that lists the package is taken for this project.
			return true
		default:
			workspaces = append(workspaces, name)
		}
	}
	// What is said of one workspace, or of a library, does not speak for the others.
	return len(f.Workspaces) > 0 && !slices.ContainsFunc(f.Workspaces, func(name string) bool { return !slices.Contains(workspaces, name) })
}

// npmPackage reads the component's package URL. A scope's "@" may be unescaped,
// which strict parsers take for the start of the version.
func (c component) npmPackage() (name, version string) {
	text, isNPM := strings.CutPrefix(cmp.Or(c.Identifiers.PURL, c.ID), "pkg:npm/")
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	text, err := url.PathUnescape(text)
	if !isNPM || err != nil {
		return "", ""
	}
	if at := strings.LastIndexByte(text, '@'); at > 0 {
		return text[:at], text[at+1:]
	}
	return text, ""
}

func (s statement) String() string {
	var products []string
	for _, product := range s.Products {
		for _, c := range append([]component{product}, product.Subcomponents...) {
			products = append(products, cmp.Or(c.Identifiers.PURL, c.ID))
		}
	}
	ids := append([]string{s.Vulnerability.Name}, s.Vulnerability.Aliases...)
	return fmt.Sprintf("%s is %s in %s as of %s", strings.Join(ids, ", "), s.Status, strings.Join(products, ", "), s.Timestamp.UTC().Format(time.RFC3339))
}
