package lockfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/lockfile"
)

// fixture is a lockfile of testdata/cases, with its folder in memory.
type fixture struct {
	label, name string
	files       fstest.MapFS
}

func inMemory(t testing.TB, dir string) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// fixtures returns the readable cases whose folder starts with prefix.
func fixtures(t testing.TB, prefix string) []fixture {
	t.Helper()
	var all []fixture
	for _, dir := range projectsIn(t, filepath.Join("testdata", "cases")) {
		label := filepath.Base(dir)
		if !strings.HasPrefix(label, prefix) || strings.HasPrefix(label, "refuse-") {
			continue
		}
		files := inMemory(t, dir)
		all = append(all, fixture{label, discover.Find(files, discover.Options{}).Lockfiles[0], files})
	}
	if len(all) == 0 {
		t.Fatalf("no fixtures start with %q", prefix)
	}
	return all
}

func FuzzNPM(f *testing.F)    { fuzzRead(f, "npm") }
func FuzzPNPM(f *testing.F)   { fuzzRead(f, "pnpm") }
func FuzzPNPM13(f *testing.F) { fuzzRead(f, "pnpm13") }
func FuzzYarn(f *testing.F)   { fuzzRead(f, "yarn") }
func FuzzBerry(f *testing.F)  { fuzzRead(f, "berry") }
func FuzzBun(f *testing.F)    { fuzzRead(f, "bun") }
func FuzzDeno(f *testing.F)   { fuzzRead(f, "deno") }

// fuzzRead requires a sound graph or an *Error, whatever the lockfile and manifest hold.
func fuzzRead(f *testing.F, prefix string) {
	seeds := fixtures(f, prefix)
	for _, seed := range seeds {
		manifest, _ := fs.ReadFile(seed.files, "package.json")
		if lock := seed.files[seed.name].Data; len(lock) < 8000 {
			f.Add(lock, manifest)
		}
	}
	name := seeds[len(seeds)-1].name
	f.Fuzz(func(t *testing.T, lock, manifest []byte) {
		files := fstest.MapFS{name: {Data: lock}}
		if len(manifest) > 0 {
			files["package.json"] = &fstest.MapFile{Data: manifest}
		}
		g, err := lockfile.ReadStrictly(files, name)
		if err != nil {
			if refusal := (*lockfile.Error)(nil); !errors.As(err, &refusal) || !strings.Contains(refusal.Message, ";") {
				t.Fatalf("an error with no remedy: %v", err)
			}
			return
		}
		checkInvariants(t, g)
		for _, p := range g.Packages {
			if p.Source == lockfile.Registry && (p.Line < 1 || p.Line > len(lock)) {
				t.Fatalf("%s is on line %d", p.Name, p.Line)
			}
		}
		if part := g.Only(g.Roots); len(part.Roots) != len(g.Roots) {
			t.Fatalf("Only has %d of %d roots", len(part.Roots), len(g.Roots))
		}
	})
}
