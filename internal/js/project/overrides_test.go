package project

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/js/spec"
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
		"npm": {a, b}, "yarn": {c}, "bun": {a, b}, "cyclonedx": nil,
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

// chain is a graph in which each package needs the next.
type chain []string

func (c chain) Len() int { return len(c) }

func (c chain) Identify(index int) (name, version, dir string) {
	name, version = spec.SplitName(c[index])
	return name, version, ""
}

func (c chain) Reached(start []int) []bool {
	below := make([]bool, len(c))
	for i := range below {
		below[i] = len(start) > 0 && i >= slices.Min(start)
	}
	return below
}

func TestWhichOverrideApplies(t *testing.T) {
	graph := chain{"app@1.0.0", "parent@1.0.0", "child@1.0.0"}
	for _, c := range []struct {
		format, rules string
		// want is what each package of the graph gets when it asks for a@^1.0.0.
		want string
	}{
		{"npm", `{"a": "2"}`, "222"},
		{"yarn", `{"a": "2"}`, "-22"},
		{"npm", `{"parent": {"a": "2"}}`, "-22"},
		{"npm", `{"absent": {"a": "2"}}`, "---"},
		{"npm", `{"parent@2": {"a": "2"}}`, "---"},
		{"pnpm", `{"parent>a": "2"}`, "-2-"},
		{"pnpm", `{"a": "2", "parent@1>a": "3"}`, "232"},
		{"pnpm", `{"a@<1.2": "2"}`, "222"},
		{"pnpm", `{"a@<1": "2"}`, "---"},
		{"yarn-berry", `{"a@<1.2": "2"}`, "---"},
		{"yarn-berry", `{"a@npm:^1.0.0": "2"}`, "222"},
		{"yarn-berry", `{"parent@npm:1.0.0/a": "2"}`, "-2-"},
	} {
		section, err := Parse(FileName, []byte(c.rules))
		if err != nil {
			t.Fatal(err)
		}
		manager, _ := ManagerOf(c.format)
		overrides := manager.NewOverrides(OverridesIn(FileName, section), graph)
		got := ""
		for from := range graph {
			rule, _ := overrides.For(from, "a", "^1.0.0")
			got += cmp.Or(rule.Spec, "-")
		}
		if got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.format, c.rules, got, c.want)
		}
	}
}
