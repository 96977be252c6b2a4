package project

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
)

func TestSelectors(t *testing.T) {
	for selector, want := range map[string]string{
		"a": "a", "@s/a": "@s/a", "a@<1.0.1": "a", "@s/a@>=1 <2": "@s/a", "a@1 || >2": "a", "m>a": "a", "@s/m@1>@s/a@>1": "@s/a",
		"**/m/a": "a", "**/@s/m/a": "a", "m/@s/a": "@s/a", "a@npm:1.0.0": "a", "m@npm:1.0.0/a": "a",
	} {
		if steps := selectors(selector); steps[len(steps)-1].Name != want {
			t.Errorf("%s: got %v, want %s", selector, steps, want)
		}
	}
	if got, want := selectors("@s/m@1>@s/a@>1"), []Selector{{"@s/m", "1"}, {"@s/a", ">1"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReadOverrides(t *testing.T) {
	files := fstest.MapFS{
		"app/package.json": {Data: []byte(`{"overrides": {"a": {".": "1", "b": "2"}}, "resolutions": {"**/c": "3"},
			"pnpm": {"overrides": {"x>d": "4"}}}`)},
		"app/pnpm-workspace.yaml": {Data: []byte("\ufeffoverrides:\r\n  e@<5: '5'\r\n")},
	}
	a, b := "package.json:1 [overrides a .] a=1", "package.json:1 [overrides a b] b=2"
	c := "package.json:1 [resolutions **/c] c=3"
	for format, want := range map[string][]string{
		"npm": {a, b}, "yarn": {c}, "bun": {a, b, c}, "cyclonedx": nil,
		"pnpm": {"pnpm-workspace.yaml:2 [overrides e@<5] e=5", "package.json:2 [pnpm overrides x>d] d=4", c},
	} {
		manager, _ := ManagerOf(format)
		var got []string
		for _, o := range manager.ReadOverrides(files, "app") {
			got = append(got, fmt.Sprintf("%s:%d %v %s=%s", o.File, o.Line, o.Keys, o.Name, o.Spec))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}
