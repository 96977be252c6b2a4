package upgrade

import "testing"

func TestOverriddenName(t *testing.T) {
	for selector, want := range map[string]string{
		"a": "a", "@s/a": "@s/a", "a@<1.0.1": "a", "@s/a@>=1 <2": "@s/a", "a@1 || >2": "a", "m>a": "a", "@s/m@1>@s/a@>1": "@s/a",
		"**/m/a": "a", "**/@s/m/a": "a", "m/@s/a": "@s/a", "a@npm:1.0.0": "a", "m@npm:1.0.0/a": "a",
	} {
		if got := OverriddenName([]string{"overrides", selector}); got != want {
			t.Errorf("%s: got %s, want %s", selector, got, want)
		}
	}
	if got := OverriddenName([]string{"overrides", "a", "."}); got != "a" {
		t.Errorf("got %s, want a", got)
	}
}
