package purl

import (
	"errors"
	"testing"
)

func TestParse(t *testing.T) {
	for url, want := range map[string][2]string{
		"pkg:npm/fx-a":                         {"fx-a", ""},
		"pkg:npm/fx-a@1.0.0":                   {"fx-a", "1.0.0"},
		"pkg:npm/fx-a%401.0.0":                 {"fx-a", "1.0.0"},
		"pkg:npm/@fx/a":                        {"@fx/a", ""},
		"pkg:npm/@fx/a@1.0.0":                  {"@fx/a", "1.0.0"},
		"pkg:npm/%40fx/a":                      {"@fx/a", ""},
		"pkg:npm/%40fx/a@1.0.0-rc.1%2Bb?x=y#z": {"@fx/a", "1.0.0-rc.1+b"},
		"pkg:npm/%40fx%2Fa@1.0.0":              {"@fx/a", "1.0.0"},
		"pkg:npm/@fx%2fa":                      {"@fx/a", ""},
		"pkg:npm/%40fx%2Fa%401.0.0":            {"@fx/a", "1.0.0"},
		"PKG:NPM/Fx-Case@1.0.0-RC":             {"Fx-Case", "1.0.0-RC"},
		"pkg:npm/@Fx/Case":                     {"@Fx/Case", ""},
		"pkg://npm/fx-a@*":                     {"fx-a", "*"},
		"pkg:npm/fx-a@1.0.0?a;b=%zz&1#../..":   {"fx-a", "1.0.0"},
		"pkg:npm/fx-a@git%40example.com%2Fa":   {"fx-a", "git@example.com/a"},
		"pkg:npm/fx/a@1.0.0":                   {"@fx/a", "1.0.0"},
		"pkg:npm/%40fx/%40fx%2Fa@1.0.0":        {"@fx/a", "1.0.0"},
		"pkg:npm/fx/@fx/a@1.0.0":               {"@fx/a", "1.0.0"},
		"pkg:npm/fx/fx@1.0.0":                  {"@fx/fx", "1.0.0"},
		"pkg:npm/old@npm:fx-a@1.0.0":           {"fx-a", "1.0.0"},
		"pkg:npm/old@npm:@fx/a@1.0.0":          {"@fx/a", "1.0.0"},
		"pkg:npm/old@npm%3A%40fx%2Fa%401.0.0":  {"@fx/a", "1.0.0"},
		"pkg:npm/fx-a@npm:1.0.0":               {"fx-a", "1.0.0"},
		"pkg:npm/fx-a@1.0.0(@fx/b@2.0.0)":      {"fx-a", "1.0.0"},
	} {
		name, version, err := Parse(url)
		if err != nil || [2]string{name, version} != want {
			t.Errorf("Parse(%q) = %q, %q, %v; want %q", url, name, version, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for url, otherEcosystem := range map[string]bool{
		"pkg:pypi/flask@1.0": true, "pkg:swift/no-namespace": true, "pkg:oci/app": true,
		"": false, "fx-a@1.0.0": false, "https://example.com/a": false, "pkg:npm/": false, "pkg:npm/@1.0.0": false, "pkg:npm/a%zz": false,
	} {
		name, _, err := Parse(url)
		if err == nil || name != "" || errors.Is(err, ErrOtherEcosystem) != otherEcosystem {
			t.Errorf("Parse(%q) = %q, %v", url, name, err)
		}
	}
}

func TestFormat(t *testing.T) {
	for want, p := range map[string][2]string{
		"pkg:npm/fx-a": {"fx-a", ""}, "pkg:npm/Fx@1.0.0": {"Fx", "1.0.0"}, "pkg:npm/%40fx/a@1.0.0%2Bb": {"@fx/a", "1.0.0+b"},
	} {
		if got := Format(p[0], p[1]); got != want {
			t.Errorf("Format(%q) = %q, want %q", p, got, want)
		}
	}
}
