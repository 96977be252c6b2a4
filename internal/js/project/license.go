package project

import (
	"cmp"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// License returns the licence that the manifest states, in its own words.
func (m *Manifest) License() string {
	return cmp.Or(LicenseIn(m.Document.Get("license")), LicenseIn(m.Document.Get("licenses")))
}

// LicenseIn reads the value of "license" or "licenses": text, the old {"type": ...}, or a list to choose from.
func LicenseIn(value doctree.Node) string {
	switch {
	case value.Kind() == doctree.Map:
		return LicenseIn(value.Get("type"))
	case value.Kind() == doctree.List:
		var choices []string
		for item := range value.All() {
			if license := LicenseIn(item); license != "" {
				choices = append(choices, license)
			}
		}
		return strings.Join(choices, " OR ")
	case value.IsJSONLiteral():
		return ""
	}
	return strings.TrimSpace(value.Text())
}
