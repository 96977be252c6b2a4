package decode

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestNodeVersionsAreTheVulnerableWithoutThePatched(t *testing.T) {
	for _, c := range []struct{ vulnerable, patched, want string }{
		{" 20.x || 18.x", " ^18.2.1 || ^20.1.0", "18.0.0-18.2.1 fixed, 20.0.0-20.1.0 fixed"},
		{"4.x || 5.x || 6.x", "^4.6.0 || ^6.7.0", "4.0.0-4.6.0 fixed, 5.0.0-6.7.0 fixed"},
		{"<= 10", "^8.1.0 || >= 10.9.0", "0.0.0-8.1.0 fixed, 9.0.0-10.9.0 fixed"},
		{"0.10.x || 8.5.0", "^0.10.48 || ^8.6.0", "0.10.0-0.10.48 fixed, 8.5.0-8.5.1"},
		{">=22.3", "", "22.3.0-"},
		{"the old ones", "^1.0.0", "unreadable"},
	} {
		affected := nodeVersions(c.vulnerable, c.patched)
		got := slices.Repeat([]string{"unreadable"}, len(affected.Unreadable))
		for _, r := range affected.Ranges {
			text := r.From + "-" + r.To
			if r.Fixed != "" && r.Fixed == r.To {
				text += " fixed"
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q without %q: got %q, want %q", c.vulnerable, c.patched, got, c.want)
		}
	}
}

// The oracle prints each version at or beside one that the index names, and then the ids of its flaws.
const nodeOracle = `
const semver = require(process.argv[1]), index = require(process.argv[2])
const versions = new Set(['20.11.0'])
for (let major = 0; major < 28; major++) versions.add(major + '.0.0').add(major + '.99.0')
for (const flaw of Object.values(index))
  for (const [, major, minor, patch] of (flaw.vulnerable + ' ' + flaw.patched).matchAll(/(\d+)\.(\d+)\.(\d+)/g))
    for (const near of [[minor, patch], [minor, +patch + 1], patch > 0 ? [minor, patch - 1] : [Math.max(minor - 1, 0), 99]])
      versions.add([major, ...near].join('.'))
for (const v of versions) {
  const ids = Object.entries(index).filter(([, f]) => semver.satisfies(v, f.vulnerable) && !semver.satisfies(v, f.patched))
    .flatMap(([number, f]) => f.cve.length ? f.cve : ['NSWG-COR-' + number])
  console.log(v, ...[...new Set(ids)].sort())
}`

func TestTheRealIndexOfNodeAgreesWithNodeSemver(t *testing.T) {
	index := testenv.Shared(t, "third-party", "node", "index.json")
	tools, _ := filepath.EvalSymlinks(filepath.Join(testenv.Root(t), ".ci", "tools", "bin"))
	library := filepath.Join(tools, "..", "package-managers", "node_modules", "semver")
	if _, err := os.Stat(library); err != nil {
		testenv.Skip(t, "node-semver is not installed")
	}
	expected, err := exec.Command(testenv.Tool(t, "node"), "-e", nodeOracle, library, index).Output()
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(index)
	if err != nil {
		t.Fatal(err)
	}
	records, err := NodeFile(data)
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for line := range strings.Lines(string(expected)) {
		fields := strings.Fields(line)
		var got []string
		for _, r := range records {
			var a advisories.Advisory
			for _, interval := range r.Affected[0].Ranges {
				a.Ranges = append(a.Ranges, advisories.Range(interval))
			}
			if a.Affects(fields[0]) {
				got = append(got, r.ID)
			}
		}
		if slices.Sort(got); fmt.Sprint(got) != fmt.Sprint(fields[1:]) {
			t.Errorf("%s: got %v, want %v", fields[0], got, fields[1:])
		}
		compared++
	}
	if t.Log(compared, "versions"); compared < 300 {
		t.Errorf("only %d versions were compared", compared)
	}
}
