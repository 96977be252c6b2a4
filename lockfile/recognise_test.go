package lockfile_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/lockfile"
)

func TestLookalikesAreRefusedUnderAnyName(t *testing.T) {
	for what, text := range map[string]string{
		"a source map":        `{"version":3,"file":"app.js","sources":["app.ts"],"names":[],"mappings":"AAAA"}`,
		"an indexed one":      `{"version":3,"sections":[]}`,
		"a tool's settings":   `{"version":4,"routes":[]}`,
		"NuGet's lockfile":    `{"version":3,"dependencies":{"net8.0":{}}}`,
		"vlt's lockfile":      `{"lockfileVersion":1,"options":{},"nodes":{"~npm~a@1.0.0":[0,"a"]},"edges":{}}`,
		"Composer's lockfile": `{"packages":[{"name":"a/b","version":"1.0.0"}]}`,
		"a list":              `[{"name":"a","version":"1.0.0"}]`,
	} {
		for _, name := range []string{"file", "deno.lock", "package-lock.json", "pnpm-lock.yaml", "bun.lock", "yarn.lock"} {
			if g, err := lockfile.Read(sample(name, text), name); err == nil {
				t.Errorf("%s, as %s, was read as %s", what, name, g.Format)
			}
		}
	}
}

func TestWhatOnlyTheNameTells(t *testing.T) {
	for name, text := range map[string]string{
		"deno.lock":           `{"version":"5"}`,
		"npm-shrinkwrap.json": `{"name":"app","dependencies":{"a":{"version":"1.0.0"}}}`,
	} {
		mustRead(t, sample(name, text), name)
		if g, err := lockfile.Read(sample("file", text), "file"); err == nil {
			t.Errorf("%s was read as %s without its name", text, g.Format)
		}
	}
}

func TestNoOtherSharedFileIsALockfile(t *testing.T) {
	fsys := os.DirFS(testenv.Shared(t))
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || discover.IsLockfile(path.Base(name)) {
			return err
		}
		g, err := lockfile.Read(fsys, name)
		if err == nil && !strings.Contains(path.Base(name), "lock") {
			t.Errorf("%s was read as %s", name, g.Format)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
