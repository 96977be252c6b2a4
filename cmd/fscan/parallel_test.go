package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/report"
)

// Lockfiles that are judged side by side share the advisories and the policy.
func TestManyLockfilesGiveOneDeterministicReport(t *testing.T) {
	const copies = 40
	dir, demo := t.TempDir(), os.DirFS(filepath.Join(testenv.Root(t), "testdata", "demo"))
	for i := range copies {
		if err := os.CopyFS(filepath.Join(dir, fmt.Sprint(i)), demo); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, ".fscan.yaml"), []byte("ignore: [{id: CVE-2026-120215, reason: unused option}]"), 0o644); err != nil {
		t.Fatal(err)
	}
	env, args := feedtest.LoopbackEnv(t), []string{"--db", "builtin", "--as-of", "2026-11-02", "--format", "json", dir}
	first := runFscan(t, env, args...)
	if r := decodeOutput[report.Report](t, first); len(r.Findings) != 6*copies || len(r.Ignored) != copies {
		t.Errorf("%d findings and %d ignored", len(r.Findings), len(r.Ignored))
	}
	if runFscan(t, env, args...) != first {
		t.Error("a second scan gave another report")
	}
}
