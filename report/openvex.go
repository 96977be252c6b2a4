package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

type vexDocument struct {
	Context    string         `json:"@context"`
	ID         string         `json:"@id"`
	Author     string         `json:"author"`
	Timestamp  string         `json:"timestamp"`
	Version    int            `json:"version"`
	Tooling    string         `json:"tooling"`
	Statements []vexStatement `json:"statements"`
}

type vexStatement struct {
	Vulnerability   vexVulnerability `json:"vulnerability"`
	Products        []vexComponent   `json:"products,omitempty"`
	Status          facts.VEXStatus  `json:"status"`
	Justification   string           `json:"justification,omitempty"`
	ImpactStatement string           `json:"impact_statement,omitempty"`
	ActionStatement string           `json:"action_statement,omitempty"`
	StatusNotes     string           `json:"status_notes,omitempty"`
}

type vexVulnerability struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
}

type vexComponent struct {
	ID            string         `json:"@id"`
	Subcomponents []vexComponent `json:"subcomponents,omitempty"`
}

// writeOpenVEX writes a statement for each finding, about that package in that project.
func writeOpenVEX(w io.Writer, r *facts.Report, o Options) error {
	document := vexDocument{
		Context: "https://openvex.dev/ns/v0.2.0", Author: "fscan", Timestamp: o.timestamp(), Version: 1,
		Tooling: "fscan " + o.toolVersion() + ". " + coverageOf(r, o.Now),
	}
	lockfiles := r.LockfilesByPath()
	entries := render.EntriesOfKinds(r, render.Confirmed, render.EarlyWarning, render.Ignored)
	if isWhole := r.Complete && len(render.NewVerdict(r).Limits) == 0 && r.Database.AsOf == ""; !isWhole || len(entries) == 0 {
		document.Statements = append(document.Statements, vexOnTheScan(r, o, isWhole))
	}
	subjectOf := func(e render.Entry) [3]string {
		return [3]string{productOfFinding(e.Finding, lockfiles), e.Package.URL(), e.Advisory.ID}
	}
	// Two files of a project may pin one version. A reader takes only one statement, so it must be the worse.
	for _, same := range lists.GroupBy(entries, subjectOf) {
		worst := same[max(slices.IndexFunc(same, func(e render.Entry) bool { return !e.Assess().Status.Silences() }), 0)]
		document.Statements = append(document.Statements, vexOnFinding(worst, productOfFinding(worst.Finding, lockfiles)))
	}

	id, err := contentUUID(document)
	if err != nil {
		return err
	}
	document.ID = "urn:uuid:" + id
	return plaintext.WriteJSON(w, document)
}

// vexOnTheScan stands for what has no finding. OpenVEX wants at least one statement,
// and has no other way to say that some are missing.
func vexOnTheScan(r *facts.Report, o Options, isWhole bool) vexStatement {
	var s vexStatement
	for _, product := range slices.Compact(slices.Sorted(slices.Values(lists.Map(r.Lockfiles, productOf)))) {
		s.Products = append(s.Products, vexComponent{ID: product})
	}
	if isWhole {
		s.Vulnerability = vexVulnerability{Name: "none", Description: "No advisory in the scan's data matches a package."}
		s.Status, s.ImpactStatement = facts.NotAffected, coverageOf(r, o.Now)
	} else {
		s.Vulnerability = vexVulnerability{Name: "unchecked", Description: "The scan was incomplete or narrowed, so statements may be missing."}
		s.Status, s.StatusNotes = facts.UnderInvestigation, coverageOf(r, o.Now)
	}
	return s
}

func vexOnFinding(e render.Entry, product string) vexStatement {
	assessment := e.Assess()
	s := vexStatement{
		Vulnerability: vexVulnerability{
			Name: e.Advisory.ID, Description: render.AdvisoryHeadline(e.Advisory),
			Aliases: slices.Compact(slices.Sorted(slices.Values(e.Advisory.Aliases))),
		},
		Products:    []vexComponent{{ID: product, Subcomponents: []vexComponent{{ID: e.Package.URL()}}}},
		Status:      assessment.Status,
		StatusNotes: render.JoinSentences(e.Grounds(), e.AuditNotes()),
	}
	switch assessment.Status {
	case facts.NotAffected:
		s.StatusNotes, s.ImpactStatement = e.AuditNotes(), e.Grounds()
		// A statement that is passed on may have any word, which would make the whole document invalid.
		if slices.Contains(facts.Justifications(), assessment.Justification) {
			s.Justification = assessment.Justification
		} else {
			s.ImpactStatement = cmp.Or(s.ImpactStatement, plaintext.Line(assessment.Justification), s.StatusNotes)
		}
	case facts.Affected:
		s.ActionStatement = cmp.Or(e.Solution(render.PlainMarkup(), e.Lockfile), "Upgrade or remove the package.")
	case facts.Fixed, facts.UnderInvestigation:
	}
	return s
}
