package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// TestImportsPointDown holds the packages to the table in docs/architecture.md.
func TestImportsPointDown(t *testing.T) {
	layers := []string{
		"cmd/fscan", "github.com/fscan-dev/fscan",
		"internal/render/fixview", "internal/render/explain", "internal/render/list", "internal/render/why", "internal/render/dbstatus",
		"internal/fix", "internal/fix/manager", "internal/scan", "internal/scan/history",
		"internal/policy", "internal/review", "internal/usage",
		"report", "internal/upgrade", "matcher",
		"internal/reach", "internal/db/feeds", "internal/db/local", "internal/db/decode", "advisories",
		"internal/files/discover", "lockfile",
	}
	command := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/fscan")
	command.Dir = testenv.Root(t)
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	depth := func(path string) int {
		if i := slices.Index(layers, strings.TrimPrefix(path, "github.com/fscan-dev/fscan/")); i >= 0 {
			return i
		}
		return len(layers)
	}
	seen := 0
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		if depth(paths[0]) < len(layers) {
			seen++
		}
		for _, imported := range paths[1:] {
			if depth(imported) < depth(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
	if seen != len(layers) {
		t.Errorf("%d of the %d layers were found", seen, len(layers))
	}
}
