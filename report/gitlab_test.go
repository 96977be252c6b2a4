package report

import (
	"slices"
	"strings"
	"testing"
)

func TestGitLabVulnerabilities(t *testing.T) {
	out := decoded[gitlabReport](t, rendered(t, fullFixture(), GitLab, fixtureOptions))
	var got []string
	ids := map[string]bool{}
	for _, v := range out.Vulnerabilities {
		words := []string{v.Location.Dependency.Package.Name, v.Severity}
		for _, identifier := range v.Identifiers {
			words = append(words, identifier.Type+":"+identifier.Value)
		}
		for _, vector := range v.Vectors {
			words = append(words, vector.Vector)
		}
		got, ids[v.ID] = append(got, strings.Join(words, " ")), true
	}
	want := []string{
		"colour-utlis Critical mal:MAL-2026-1",
		"@acme/proxy High ghsa:GHSA-2222-3333-4444 cve:CVE-2026-1001 euvd:EUVD-2026-2002 cwe:22 CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N",
		"@acme/proxy Medium ghsa:GHSA-5555-6666-7777",
		"tiny-glob Low ghsa:GHSA-8888-9999-cccc",
		"relay-core High ghsa:GHSA-2222-3333-4444",
		"fresh-router Info ghsa:GHSA-jjjj-mmmm-pppp",
	}
	if !slices.Equal(got, want) || len(ids) != len(want) {
		t.Errorf("%d ids for\n%s", len(ids), strings.Join(got, "\n"))
	}
	if out.Scan.StartTime != "2026-12-25T09:00:00" {
		t.Errorf("start time %s", out.Scan.StartTime)
	}
}
