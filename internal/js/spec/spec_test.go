package spec

import "testing"

func TestRaiseKeepsTheStyle(t *testing.T) {
	for request, want := range map[string]string{
		"1.0.0": "1.2.3", "=1.0.0": "=1.2.3", "v1.0.0": "1.2.3", "^1.0.0": "^1.2.3", "~1.0": "~1.2.3", "^1": "^1.2.3",
		">=1.0.0": ">=1.2.3", "1.x": "^1.2.3", "1.0.x": "~1.2.3", "1.0": "~1.2.3", ">=1.0.0 <1.1.0": "^1.2.3", "latest": "^1.2.3",
		"npm:@a/b@~1.0.0": "npm:@a/b@~1.2.3", "npm:b@1.0.0": "npm:b@1.2.3", "npm:^1.0.0": "npm:^1.2.3",
	} {
		if got := Parse(request).Raise("1.2.3").String(); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestSourceOf(t *testing.T) {
	for want, requests := range map[Source][]string{
		Registry:  {"^1.0.0", "latest", "npm:@a/b@1", "catalog:", "work:^1.0.0"},
		Git:       {"owner/repository#main", "git+ssh://example.com/a", "https://github.com/owner/repository"},
		Tarball:   {"a.tgz", "file:a.tgz::locator=app", "https://example.com/a"},
		File:      {"..", "link:a", `C:\a`, "a/b/c"},
		Workspace: {"workspace:*"},
		JSR:       {"jsr:@a/b@1"},
	} {
		for _, request := range requests {
			if got := SourceOf(request); got != want {
				t.Errorf("%s: got %s, want %s", request, got, want)
			}
		}
	}
}

func TestAlias(t *testing.T) {
	for request, want := range map[string][2]string{
		"npm:a@^1": {"a", "^1"}, "npm:@a/b": {"@a/b", ""}, "npm:^1.0.0": {}, "npm:": {}, "a@1": {},
	} {
		if name, rest, isAlias := Alias(request); [2]string{name, rest} != want || isAlias != (name != "") {
			t.Errorf("%s: got %q, %q and %t", request, name, rest, isAlias)
		}
	}
}
