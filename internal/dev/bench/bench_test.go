package main

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

func ourFinding(name, id, source string) report.Finding {
	return report.Finding{
		Package:  report.Package{Name: name, Version: "1.0.0"},
		Advisory: report.Advisory{ID: id, Sources: []string{source}},
	}
}

func TestCompareAllowsOnlyKnownDifferences(t *testing.T) {
	peer, err := readPeer([]byte(`{"results": [{"packages": [
		{"package": {"name": "both", "version": "1.0.0"}, "vulnerabilities": [{"id": "A"}]},
		{"package": {"name": "workspace", "version": "1.0.0"}, "vulnerabilities": [{"id": "B"}]}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	registry := map[string]bool{"both@1.0.0": true, "unread@1.0.0": true}
	ours := []report.Finding{ourFinding("both", "A", "osv"), ourFinding("both", "C", "builtin"), ourFinding("unread", "D", "osv")}

	got, err := compare(ours, registry, peer)
	want := comparison{1, map[string]int{builtinOnly: 1, peerUnread: 1, notRegistry: 1}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := compare(ours[1:], registry, peer); err == nil || !strings.Contains(err.Error(), "only osv-scanner reports A") {
		t.Errorf("a missed finding gave %v", err)
	}
	if _, err := compare(append(ours, ourFinding("both", "E", "osv")), registry, peer); err == nil || !strings.Contains(err.Error(), "only fscan reports E") {
		t.Errorf("an extra finding gave %v", err)
	}
}

func TestPeakMemoryIsTheChildsOwn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmark runs on Linux")
	}
	testenv.Tool(t, "time")
	ballast := []byte(strings.Repeat("x", 64<<20))
	b := bench{work: t.TempDir()}
	s, output, err := b.observe(command{args: []string{"echo", "small"}})
	if err != nil || string(output) != "small\n" || s.peak <= 0 || s.peak > 32*megabyte {
		t.Errorf("got %v, %q, %v; want a few megabytes", s, output, err)
	}
	runtime.KeepAlive(ballast)
}

func TestAFailedRunIsNoSample(t *testing.T) {
	if _, err := (command{args: []string{"go", "no-such-command"}, exits: []int{1}}).run(nil); err == nil {
		t.Error("exit code 2 was taken for a finished run")
	}
}

func TestEnlargeMakesDistinctPackages(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	err := os.WriteFile(filepath.Join(from, "package-lock.json"), []byte(`{"lockfileVersion": 3, "packages": {
		"": {"dependencies": {"fx-a": "1.0.0"}}, "node_modules/fx-a": {"version": "1.0.0"}}}`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	if err := enlarge(from, to, 3); err != nil {
		t.Fatal(err)
	}
	graph, err := lockfile.Read(os.DirFS(to), "package-lock.json")
	if err != nil {
		t.Fatal(err)
	}
	versions := map[string]bool{}
	for _, p := range graph.Packages {
		if p.Name == "fx-a" {
			versions[p.Version] = true
		}
	}
	if len(versions) != 3 {
		t.Errorf("got the versions %v, want three", versions)
	}
}
