package lockfile_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/lockfile"
)

// edgesOf lists what each root reaches, in words that do not depend on the order of entries.
func edgesOf(g *lockfile.Graph) []string {
	var edges []string
	for _, root := range g.Roots {
		part := g.Only([]int{root})
		for _, p := range part.Packages {
			for _, d := range p.Dependencies {
				to := part.Packages[d.To]
				edges = append(edges, fmt.Sprintf("%s: %s needs %s@%s (%d): %s@%s %s %s %s %v",
					g.Packages[root].Dir, p.Name, d.Name, d.Spec, d.Kind, to.Name, to.Version, to.Source, to.Scope, to.Dir, to.Hashes))
			}
		}
	}
	slices.Sort(edges)
	return edges
}

func TestPNPM13GivesTheGraphOfFormat9(t *testing.T) {
	files := os.DirFS("testdata/cases/pnpm13-snapshots-catalogs")
	got, want := edgesOf(mustRead(t, files, "pnpm-lock.yaml")), edgesOf(mustRead(t, files, "format9.yaml"))
	if !slices.Equal(got, want) || len(got) < 30 {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestPNPM13OfLargerProjects(t *testing.T) {
	for _, name := range []string{"pnpm13-gateway", "pnpm13-monorepo"} {
		checkProject(t, os.DirFS(testenv.Shared(t, "reported", name)))
	}
}

func TestPNPM13SnapshotsHaveALimit(t *testing.T) {
	var needs strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&needs, `"p%d":"1.0.0",`, i)
	}
	text := `{"lockfileVersion":"13.0","projects":{},"packages":{"a@1.0.0":{"dependencies":{` + needs.String() +
		`},"snapshots":[` + strings.Repeat("{},", 3000) + `]}}}`
	if _, err := lockfile.Read(sample("pnpm-lock.yaml", text), "pnpm-lock.yaml"); !strings.Contains(fmt.Sprint(err), "expand past the limit") {
		t.Errorf("error %v", err)
	}
}

func TestRush(t *testing.T) {
	const lock = "lockfileVersion: '9.0'\nimporters:\n  .: {}\n  UP/apps/web:\n    dependencies:\n" +
		"      lib: {specifier: 'workspace:*', version: 'link:../../lib'}\n  UP/lib: {}\n"
	for _, c := range []struct{ name, up, dir string }{
		{"common/config/rush/pnpm-lock.yaml", "../..", "../../../apps/web"},
		{"common/config/subspaces/default/pnpm-lock.yaml", "../../..", "../../../../apps/web"},
	} {
		for _, top := range []string{"", "repository/"} {
			g := mustRead(t, sample(top+c.name, strings.ReplaceAll(lock, "UP", c.up), top+"rush.json", "{}",
				top+"apps/web/package.json", `{"name":"web","dependencies":{"lib":"workspace:*","a":"1"}}`), top+c.name)
			web := g.Packages[g.Roots[1]]
			if !g.Rush || web.Name != "web" || web.Dir != c.dir || web.Dependencies[0].To != g.Roots[2] {
				t.Errorf("%s: Rush is %v, and the workspace %+v", top+c.name, g.Rush, web)
			}
			if len(g.Gaps) != 1 || !strings.HasSuffix(g.Gaps[0].Message, "run `rush update`") {
				t.Errorf("%s: gaps %+v", top+c.name, g.Gaps)
			}
		}
	}
}

func TestWhatOnlySettingsExplain(t *testing.T) {
	for dir, want := range map[string]string{
		"pnpm-bundled-unchecked":   "fx-kit@3.0.0:prod fx-leaf:bundled fx-other:bundled",
		"pnpm-jsr-through-catalog": "@jsr/fx__util:jsr",
	} {
		if got := summary(mustRead(t, os.DirFS("testdata/cases/"+dir), "pnpm-lock.yaml")); got != want {
			t.Errorf("%s: got %s, want %s", dir, got, want)
		}
	}
	g := mustRead(t, os.DirFS("testdata/cases/pnpm-named-registry"), "pnpm-lock.yaml")
	if got := g.Packages[1].NamedRegistry; got != "work" {
		t.Errorf("the named registry is %q", got)
	}
	g = mustRead(t, os.DirFS("testdata/cases/berry-package-extension-prod"), "yarn.lock")
	want := []lockfile.Dependency{{Name: "fx-leaf", Spec: "1.0.0", Extension: "fx-safe@*", To: 1}}
	if got := g.Packages[2].Dependencies; !slices.Equal(got, want) {
		t.Errorf("the extended package needs %+v", got)
	}
}
