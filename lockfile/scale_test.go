package lockfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/lockfile"
)

// chains writes, for each format, a project that needs p0, which needs p1, and
// so on; the last needs p0 again. In a format, %[1]d is a package and %[2]d the next.
var chains = []struct{ label, name, head, entry, middle, secondEntry, tail string }{
	{label: "npm", name: "package-lock.json", head: `{"lockfileVersion":3,"packages":{"":{"dependencies":{"p0":"1"}}`,
		entry: ",\n" + `"node_modules/p%[1]d":{"version":"1.0.0","dependencies":{"p%[2]d":"1"}}`, tail: "}}"},
	{label: "npm1", name: "package-lock.json", head: `{"lockfileVersion":1,"dependencies":{`,
		entry: `"p%[1]d":{"version":"1.0.0","requires":{"p%[2]d":"1"}},` + "\n", tail: "}}"},
	{label: "pnpm", name: "pnpm-lock.yaml", head: "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      p0: {specifier: '1', version: 1.0.0}\npackages:\n",
		entry: "  p%[1]d@1.0.0: {} # %[2]d\n", middle: "snapshots:\n", secondEntry: "  p%[1]d@1.0.0:\n    dependencies:\n      p%[2]d: 1.0.0\n"},
	{label: "yarn", name: "yarn.lock", head: yarnHeader, entry: "p%[1]d@1:\n  version \"1.0.0\"\n  dependencies:\n    p%[2]d \"1\"\n"},
	{label: "berry", name: "yarn.lock", head: berryHeader + berryEntry("app@workspace:.", "app@workspace:.", "p0: 1"),
		entry: berryEntry("p%[1]d@npm:1", "p%[1]d@npm:1.0.0", "p%[2]d: 1")},
	{label: "bun", name: "bun.lock", head: `{"lockfileVersion":1,"workspaces":{"":{"dependencies":{"p0":"1"}}},"packages":{`,
		entry: `"p%[1]d":["p%[1]d@1.0.0","",{"dependencies":{"p%[2]d":"1"}},""],` + "\n", tail: "}}"},
	{label: "deno", name: "deno.lock", head: `{"version":"5","specifiers":{"npm:p0@1":"1.0.0"},"workspace":{"packageJson":{"dependencies":["npm:p0@1"]}},"npm":{`,
		entry: `"p%[1]d@1.0.0":{"dependencies":["p%[2]d"]},` + "\n", tail: "}}"},
}

func chain(format, length int) string {
	c := chains[format]
	var text strings.Builder
	for _, part := range [][2]string{{c.head, c.entry}, {c.middle, c.secondEntry}} {
		text.WriteString(part[0])
		for i := 0; i < length && part[1] != ""; i++ {
			fmt.Fprintf(&text, part[1], i, (i+1)%length)
		}
	}
	return text.String() + c.tail
}

const chainManifest = `{"dependencies":{"p0":"1"}}`

func TestDeepChain(t *testing.T) {
	const length = 100_000
	for format, c := range chains {
		g := mustRead(t, sample(c.name, chain(format, length), "package.json", chainManifest), c.name)
		prod := 0
		for _, p := range g.Only(g.Roots).Packages {
			if p.Source == lockfile.Registry && p.Scope == lockfile.Prod {
				prod++
			}
		}
		if prod != length || len(g.Gaps) > 0 {
			t.Errorf("%s: %d production packages, gaps %v", c.label, prod, g.Gaps)
		}
	}
}

// BenchmarkChain shows how time and memory grow with the number of packages.
func BenchmarkChain(b *testing.B) {
	for format, c := range chains {
		for _, length := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", c.label, length), func(b *testing.B) {
				files := sample(c.name, chain(format, length), "package.json", chainManifest)
				b.ReportAllocs()
				for b.Loop() {
					mustRead(b, files, c.name)
				}
			})
		}
	}
}
