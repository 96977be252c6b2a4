// Package fit says whether the new version of a package fits the code that uses it. It runs nothing.
package fit

// Verdict is what a comparison came to.
type Verdict string

const (
	// Checked means that every use was found in the new version. What a call does is not compared.
	Checked Verdict = "checked"
	// Unchecked means that no break is known, and that some use was not compared.
	Unchecked Verdict = "unchecked"
	// Breaks means that some line stops working.
	Breaks Verdict = "breaks"
)

// Break is a line that the new version stops.
type Break struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Reason follows the place in a sentence: "requires 'uuid/v4', which it no longer exports".
	Reason string `json:"reason"`
}

// Result is the fit of one upgrade.
type Result struct {
	Verdict Verdict `json:"fit"`
	// Reason says why it is Unchecked.
	Reason string  `json:"fitReason,omitempty"`
	Breaks []Break `json:"breaks,omitempty"`
}
