package fix

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/journal"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/lockfile"
)

func TestWriteBack(t *testing.T) {
	var dir string
	in := func(name string) string { return filepath.Join(dir, name) }
	prepare := func() (read, changed map[string][]byte) {
		dir = t.TempDir()
		testenv.Files{"lock": "a", "package.json": "{}", ".npmrc": "a=1"}.Write(t, dir)
		return map[string][]byte{in("lock"): []byte("a"), in("package.json"): []byte("{}"), in(".npmrc"): []byte("a=1"), in("new"): nil},
			map[string][]byte{in("lock"): []byte("b"), in("package.json"): []byte("{ }"), in("new"): []byte("new")}
	}
	contents := func() (all string) {
		for _, name := range []string{"lock", "package.json", "new"} {
			text, _ := os.ReadFile(in(name))
			all += string(text) + "|"
		}
		if journal.Pending(os.DirFS(dir), ".") {
			t.Error("the journal is left")
		}
		return all
	}
	write := func(read, changed map[string][]byte) error {
		return writeBack(read, changed, map[string][]string{in("lock"): slices.Sorted(maps.Keys(changed))})
	}
	const before = "a|{}||"

	if err := write(prepare()); err != nil || contents() != "b|{ }|new|" {
		t.Errorf("got %v, %q", err, contents())
	}

	read, changed := prepare()
	testenv.Files{".npmrc": "a=2"}.Write(t, dir)
	if err := write(read, changed); !refusal.Is(err, refusal.Changed) || contents() != before {
		t.Errorf("after a change meanwhile: got %v, %q", err, contents())
	}

	read, changed = prepare()
	changed[in("zz/package.json")] = []byte("{}")
	if err := write(read, changed); !refusal.Is(err, refusal.WriteFailed) || contents() != before {
		t.Errorf("when the last file fails: got %v, %q", err, contents())
	}
}

func TestTheNextRunUndoesAKilledWrite(t *testing.T) {
	for _, c := range []struct {
		name string
		// other is a second file that the journal names, and now what the kill left of the manifest.
		other, now, want string
		dryRun           bool
	}{
		{name: "between two renames", other: "pnpm-workspace.yaml", now: "old"},
		{name: "after the last", other: "pnpm-workspace.yaml", now: "new"},
		{name: "a dry run", other: "pnpm-workspace.yaml", now: "old", dryRun: true, want: "was interrupted"},
		{name: "edited since", other: "pnpm-workspace.yaml", now: "mine", want: "package.json has been edited since"},
		{name: "no manifest", other: "index.js", now: "old", want: "names index.js"},
		{name: "outside", other: "../package.json", now: "old", want: "names ../package.json"},
	} {
		dir := filepath.Join(t.TempDir(), "app")
		testenv.Files{"pnpm-lock.yaml": "old"}.Write(t, dir)
		old, changed := []byte("old"), []byte("new")
		if err := journal.Apply(dir, "", []journal.Change{
			{Path: "pnpm-lock.yaml", Old: old, New: changed}, {Path: c.other, New: changed}, {Path: "package.json", Old: old, New: changed},
		}); err != nil {
			t.Fatal(err)
		}
		testenv.Files{"package.json": c.now}.Write(t, dir)

		stuck, undone := undoInterrupted(&Options{DryRun: c.dryRun}, []scan.Project{{Path: "lock", File: filepath.Join(dir, "pnpm-lock.yaml")}})
		lock, _ := os.ReadFile(filepath.Join(dir, "pnpm-lock.yaml"))
		manifest, _ := os.ReadFile(filepath.Join(dir, "package.json"))
		entries, _ := os.ReadDir(dir)
		if c.want == "" && (!undone || string(lock)+string(manifest) != "oldold" || len(entries) != 2) {
			t.Errorf("%s: got %v, %s, %s and %v", c.name, stuck, lock, manifest, entries)
		}
		if c.want != "" && (!strings.Contains(fmt.Sprint(stuck), c.want) || string(lock)+string(manifest) != "new"+c.now) {
			t.Errorf("%s: got %v, %s and %s", c.name, stuck, lock, manifest)
		}
	}
}

func TestTheNextRunClearsTemporaryFiles(t *testing.T) {
	dir := t.TempDir()
	leftovers := testenv.Files{".fscan-A.tmp": "", "api/.fscan-B.tmp": ""}
	leftovers.Write(t, dir)
	g := &lockfile.Graph{Roots: []int{0}, Packages: []lockfile.Package{{Dir: "api"}}}
	clean := func(context.Context, scan.Overlay) (*scan.Result, error) {
		return &scan.Result{Report: &facts.Report{}, Projects: []scan.Project{{File: filepath.Join(dir, "lock"), Graph: g}}}, nil
	}
	for _, dryRun := range []bool{true, false} {
		if _, err := Run(t.Context(), Options{Scan: clean, DryRun: dryRun}); err != nil {
			t.Fatal(err)
		}
		for name := range leftovers {
			if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != dryRun {
				t.Errorf("%s, with dryRun=%t: got %v", name, dryRun, err)
			}
		}
	}
}
