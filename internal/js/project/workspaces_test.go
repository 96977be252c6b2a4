package project

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestWorkspaces(t *testing.T) {
	files := fstest.MapFS{
		"app/package.json":                       {Data: []byte(`{"workspaces": {"packages": ["./libs/**", "tool/", "!libs/old", "gone/*"]}}`)},
		"app/libs/a/package.json":                {},
		"app/libs/a/node_modules/x/package.json": {},
		"app/libs/old/package.json":              {},
		"app/tool/package.json":                  {},
	}
	m, err := Read(files, "app/package.json")
	if err != nil {
		t.Fatal(err)
	}
	globs, err := WorkspacesOf(m.Document.Get("workspaces"))
	if err != nil {
		t.Fatal(err)
	}
	dirs, allMatched := globs.Find(files, "app")
	if want := []string{"libs/a", "libs/old", "tool"}; !slices.Equal(dirs, want) || allMatched {
		t.Errorf("Find = %v, %v; want %v, false", dirs, allMatched, want)
	}
	for dir, want := range map[string]bool{"libs/a": true, "libs/a/b": true, "tool": true, "libs/old": false, "tool/x": false} {
		if got := globs.Include(dir); got != want {
			t.Errorf("Include(%q) = %v", dir, got)
		}
	}
}
