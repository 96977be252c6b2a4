package advisories

import "testing"

func TestAffectsAndFixedIn(t *testing.T) {
	a := Advisory{
		Versions: []string{"9.0.1", "9.2"},
		Ranges: []Range{
			{To: "0.5.0", Fixed: "0.5.0"},
			{From: "1.0.0", To: "2.0.0", Fixed: "2.0.0"},
			{From: "3.0.0", FromExclusive: true, To: "3.2.0", ToInclusive: true},
			{From: "4.0.0", To: "4.1.0", Fixed: "4.1.0"}, {From: "4.0.5", To: "4.3.0", Fixed: "4.3.0"},
			{From: "5.0.0", To: "5.1.0", ToInclusive: true, Fixed: "5.1.4"},
			{From: "10.0.0", To: "11.0.0", Fixed: "11.0.0"}, {From: "11.0.0"},
		},
	}
	const clean, unfixed = "clean", ""
	for version, want := range map[string]string{
		"0.0.0-a": "0.5.0", "0.5.0": clean, "1.0.0-rc.1": clean, "1.5.0-beta.1": "2.0.0", "2.0.0-rc.1": "2.0.0", "2.0.0+build": clean,
		"3.0.0": clean, "3.2.0": unfixed, "3.2.1": clean, "4.0.0": "4.3.0", "5.1.0": "5.1.4", "5.1.1": clean,
		"9.0.1+build": unfixed, "9.0.2": clean, "9.2.0": unfixed, "10.0.0": unfixed, "99.0.0": unfixed, "https://example.com/a.tgz": clean,
	} {
		got := a.FixedIn(version)
		if !a.Affects(version) {
			got += clean
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestUndecided(t *testing.T) {
	a := Advisory{
		Ranges:     []Range{{To: "1.0.0"}},
		Unreadable: []Unreadable{{Text: "the old ones", Patched: []string{"1.2.5", "1.4.2", "4.2.1", "5.0.3"}}},
	}
	for version, want := range map[string]bool{
		"0.9.0": false, "1.2.4": true, "1.2.5": false, "1.2.6": false, "1.3.0": true, "1.5.0": false,
		"3.0.0": true, "4.3.0": false, "5.0.1": true, "5.0.3-rc.1": true, "5.0.3": false, "6.0.0": false,
	} {
		if got := a.Undecided(version); got != want {
			t.Errorf("%s: got %v", version, got)
		}
	}
	if !(Advisory{Unreadable: []Unreadable{{Text: "some"}}}).Undecided("99.0.0") {
		t.Error("with no patch, every version is undecided")
	}
}
