package inventory_test

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/graphtest"
	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/lockfile"
)

// registryPackages lists the distinct registry packages, each with its scope.
func registryPackages(g *lockfile.Graph) []string {
	var all []string
	for _, p := range g.Packages {
		if p.Source == lockfile.Registry {
			all = append(all, p.Name+"@"+p.Version+":"+string(p.Scope))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// TestWhatManagersInstall installs with each real manager, and reads the tree and the manager's own SBOMs.
func TestWhatManagersInstall(t *testing.T) {
	l := lab.New(t)
	l.Publish(t, `
		leaf 1.0.0
		leaf 2.0.0
		@fx/mid 1.0.0 leaf=1.0.0
		plugin 1.0.0 peer:leaf=*
		tool 1.0.0`)
	want := []string{"@fx/mid@1.0.0:prod", "leaf@1.0.0:prod", "leaf@2.0.0:prod", "plugin@1.0.0:prod", "tool@1.0.0:dev"}
	sboms := map[string]string{"npm": "npm sbom --sbom-format ", "pnpm12": "pnpm sbom --sbom-format "}
	for _, c := range []struct{ tool, install string }{
		{"npm", "npm install --ignore-scripts"},
		{"pnpm", "pnpm install --ignore-scripts --config.node-linker=hoisted"},
		{"pnpm12", "pnpm install --ignore-scripts"},
		{"yarn", "yarn install --ignore-scripts"},
		{"yarn-berry", "YARN_NODE_LINKER=node-modules yarn install --mode=skip-build"},
		{"yarn-berry", "YARN_NODE_LINKER=pnpm yarn install --mode=skip-build"},
		{"bun", "bun install --ignore-scripts --linker isolated"},
		{"bun", "bun install --ignore-scripts --linker hoisted"},
	} {
		t.Run(c.install, func(t *testing.T) {
			m := lab.Managers[slices.IndexFunc(lab.Managers, func(m lab.Manager) bool { return m.Tool == c.tool })]
			p := l.NewProject(t, m, t.TempDir())
			p.Write("package.json", `{"name": "app", "version": "1.0.0", "devDependencies": {"tool": "1.0.0"},
				"dependencies": {"@fx/mid": "1.0.0", "leaf": "2.0.0", "old": "npm:leaf@1.0.0", "plugin": "1.0.0"}}`)
			p.Shell(c.install)
			fsys := os.DirFS(p.Dir)
			check := func(what string, g *lockfile.Graph, err error, gaps int, want ...string) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
				if got := registryPackages(g); !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(g.Gaps) != gaps {
					t.Errorf("%s: got %v and gaps %v, want %v", what, got, g.Gaps, want)
				}
			}
			g, err := inventory.Read(fsys, m.Lockfile)
			check("the lockfile", g, err, 0, want...)
			g, err = inventory.ReadInstalled(fsys, "node_modules")
			check("the tree", g, err, 0, want...)

			if command := sboms[c.tool]; command != "" {
				p.Shell(command + "cyclonedx > cyclonedx.json && " + command + "spdx > spdx.json")
				g, err = inventory.Read(fsys, "cyclonedx.json")
				check("CycloneDX", g, err, 0, want...)
				inSPDX := want
				if c.tool != "npm" { // pnpm's SPDX does not say what is for development.
					inSPDX = strings.Fields(strings.NewReplacer(":prod", ":unknown", ":dev", ":unknown").Replace(strings.Join(want, " ")))
				}
				g, err = inventory.Read(fsys, "spdx.json")
				check("SPDX", g, err, 0, inSPDX...)
			}

			p.Write("node_modules/hand/package.json", graphtest.PackageJSON("hand 1.0.0"))
			g, err = inventory.ReadInstalled(fsys, "node_modules")
			check("with a package put there by hand", g, err, 0, append(want, "hand@1.0.0:unknown")...)

			// The file may be a hard link into the manager's cache, so it is replaced and not written to.
			manifest := "node_modules/tool/package.json"
			if err := os.Remove(path.Join(p.Dir, manifest)); err != nil {
				t.Fatal(err)
			}
			p.Write(manifest, graphtest.PackageJSON("tool 0.9.0"))
			g, err = inventory.ReadInstalled(fsys, "node_modules")
			check("with a manifest rewritten", g, err, 1, append(want, "hand@1.0.0:unknown", "tool@0.9.0:dev")...)
		})
	}
}
