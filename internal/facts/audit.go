package facts

import "github.com/fscan-dev/fscan/internal/js/purl"

// VEXStatus is an answer to "is the product affected?", in OpenVEX's words.
type VEXStatus string

// The answers.
const (
	Affected           VEXStatus = "affected"
	NotAffected        VEXStatus = "not_affected"
	Fixed              VEXStatus = "fixed"
	UnderInvestigation VEXStatus = "under_investigation"
)

// Silences reports whether a statement with this status ignores a finding.
func (s VEXStatus) Silences() bool { return s == NotAffected || s == Fixed }

// Justifications returns OpenVEX's reasons why a product is not affected.
func Justifications() []string {
	return []string{
		"component_not_present", "vulnerable_code_not_present", "vulnerable_code_not_in_execute_path",
		"vulnerable_code_cannot_be_controlled_by_adversary", "inline_mitigations_already_exist",
	}
}

// The marks by which fscan knows its own documents when it reads them back.
const (
	// MadeByProgram starts a VEX statement that rests on usage evidence.
	MadeByProgram = "A program, fscan, made this statement from the source code, and no person reviewed it."
	// IncompleteMark starts the comment of an SPDX document.
	IncompleteMark = "This SBOM is incomplete."
)

// Assessment is what an auditor is told of one finding.
type Assessment struct {
	Status        VEXStatus
	Justification string
	// ByUsage is set if the status rests on usage evidence, and not on what a person stated.
	ByUsage bool
}

// Assess is the one rule behind OpenVEX's status and CycloneDX's analysis. What a person states
// comes before the evidence. An ignore without a justification only accepts a risk.
func (f *Finding) Assess() Assessment {
	mayBeCleared := !f.Advisory.Malware
	switch {
	case mayBeCleared && VEXStatus(f.State).Silences():
		return Assessment{Status: VEXStatus(f.State), Justification: f.Justification}
	case mayBeCleared && f.Justification != "":
		return Assessment{Status: NotAffected, Justification: f.Justification}
	case mayBeCleared && f.UsageStatus() == NotInUse:
		return Assessment{Status: NotAffected, Justification: "vulnerable_code_not_in_execute_path", ByUsage: true}
	case f.UsageStatus() == InUse:
		return Assessment{Status: Affected, ByUsage: true}
	}
	return Assessment{Status: UnderInvestigation}
}

// URL is PURL, or a generic package URL for what has none.
func (p Package) URL() string {
	if p.PURL == "" {
		return purl.Generic(p.Name, p.Version)
	}
	return p.PURL
}
