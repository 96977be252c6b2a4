package lockfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/lockfile"
)

func projectsIn(t testing.TB, parent string) []string {
	t.Helper()
	entries, err := os.ReadDir(parent)
	if err != nil {
		t.Fatal(err)
	}
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	if len(dirs) == 0 {
		t.Fatalf("no projects in %s", parent)
	}
	return dirs
}

func TestCases(t *testing.T) { checkProjects(t, filepath.Join("testdata", "cases")) }

func TestGeneratedCorpus(t *testing.T) { checkProjects(t, testenv.Shared(t, "lockfiles", "generated")) }

func TestRealCorpus(t *testing.T) { checkProjects(t, testenv.Shared(t, "lockfiles", "real")) }

func checkProjects(t *testing.T, parent string) {
	for _, dir := range projectsIn(t, parent) {
		t.Run(filepath.Base(dir), func(t *testing.T) { checkProject(t, os.DirFS(dir)) })
	}
}

// checkProject compares a folder with its truth.tsv or error.txt.
func checkProject(t *testing.T, fsys fs.FS) {
	pattern, _ := fs.ReadFile(fsys, "error.txt")
	names := discover.Find(fsys, discover.Options{}).Lockfiles
	if len(names) == 0 {
		t.Fatal("no lockfile found")
	}
	got := map[string]lockfile.Scope{}
	for _, name := range names {
		g, err := lockfile.Read(fsys, name)
		if pattern != nil {
			var refusal *lockfile.Error
			if !errors.As(err, &refusal) || refusal.Line == 0 || !regexp.MustCompile("(?i)"+strings.TrimSpace(string(pattern))).MatchString(refusal.Message) {
				t.Fatalf("error = %v, want a line and a match for %s", err, pattern)
			}
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, gap := range g.Gaps {
			t.Errorf("false gap: %+v", gap)
		}
		checkInvariants(t, g)
		checkLines(t, fsys, g)
		mergeScopes(got, g)
	}
	truth, err := fs.ReadFile(fsys, "truth.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(truth)) {
		fields := strings.Fields(row)
		id := fields[0] + "@" + fields[1]
		if scope, ok := got[id]; !ok || fields[2] != "?" && string(scope) != fields[2] {
			t.Errorf("%s: scope %q, want %s", id, scope, fields[2])
		}
		delete(got, id)
	}
	for id := range got {
		t.Errorf("%s is not in the truth", id)
	}
}

// mergeScopes keeps the widest scope of each registry name and version.
func mergeScopes(scopes map[string]lockfile.Scope, g *lockfile.Graph) {
	for _, p := range g.Packages {
		id := p.Name + "@" + p.Version
		if old := scopes[id]; p.Source == lockfile.Registry && old != lockfile.Prod && (old != lockfile.Unknown || p.Scope == lockfile.Prod) {
			scopes[id] = p.Scope
		}
	}
}

// checkLines requires each package's line to show a name that it goes by.
func checkLines(t *testing.T, fsys fs.FS, g *lockfile.Graph) {
	t.Helper()
	text, err := textfile.Read(fsys, g.Path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	named := make([]bool, len(g.Packages))
	for _, p := range g.Packages {
		for _, d := range p.Dependencies {
			if to := g.Packages[d.To]; to.Line > 0 && strings.Contains(lines[to.Line-1], d.Name) {
				named[d.To] = true
			}
		}
	}
	for i, p := range g.Packages {
		if p.Source == lockfile.Registry && !named[i] && (p.Line == 0 || !strings.Contains(lines[p.Line-1], p.Name)) {
			t.Errorf("%s@%s is not on line %d", p.Name, p.Version, p.Line)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, sample := range []struct{ label, dir, name string }{
		{"npm-typical", "generated/gateway-npm11", "package-lock.json"},
		{"npm1", "real/apollographql-apollo-server", "package-lock.json"},
		{"npm2", "real/facebook-create-react-app", "package-lock.json"},
		{"npm3", "real/open-telemetry-opentelemetry-js-contrib", "package-lock.json"},
		{"pnpm5", "real/trpc-trpc-2022", "pnpm-lock.yaml"},
		{"pnpm9", "real/trpc-trpc", "pnpm-lock.yaml"},
		{"yarn", "real/excalidraw-excalidraw", "yarn.lock"},
		{"berry", "real/reduxjs-redux-toolkit", "yarn.lock"},
		{"bun", "real/honojs-hono", "bun.lock"},
		{"deno", "real/denoland-fresh", "deno.lock"},
	} {
		b.Run(sample.label, func(b *testing.B) {
			fsys := os.DirFS(testenv.Shared(b, "lockfiles", sample.dir))
			info, err := fs.Stat(fsys, sample.name)
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(info.Size())
			b.ReportAllocs()
			for b.Loop() {
				if _, err := lockfile.Read(fsys, sample.name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
