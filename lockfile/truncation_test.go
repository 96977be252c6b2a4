package lockfile_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/lockfile"
)

func scopesOf(g *lockfile.Graph) map[string]lockfile.Scope {
	scopes := map[string]lockfile.Scope{}
	mergeScopes(scopes, g)
	return scopes
}

// lacksWorkspace tells a gap that a scan reports too, as a manifest with no lockfile.
func lacksWorkspace(gap lockfile.Gap) bool {
	return strings.Contains(gap.Message, "lacks this workspace")
}

// A file cut at any byte is refused, has a gap, or has lost nothing: no package,
// and no package's place in production.
func TestTruncationIsNeverSilent(t *testing.T) {
	for _, f := range fixtures(t, "") {
		if f.files["package.json"] == nil && f.name == "yarn.lock" {
			continue // nothing says which entries should be there
		}
		t.Run(f.label, func(t *testing.T) {
			whole, err := lockfile.Read(f.files, f.name)
			if err != nil {
				t.Fatal(err)
			}
			data, want, files := f.files[f.name].Data, scopesOf(whole), maps.Clone(f.files)
			for size := 0; size < len(data); size += 1 + len(data)/4000*12 {
				files[f.name] = &fstest.MapFile{Data: data[:size]}
				g, err := lockfile.Read(files, f.name)
				if err != nil || len(g.Gaps) > 0 {
					continue
				}
				if g, err = lockfile.ReadStrictly(files, f.name); err != nil || slices.ContainsFunc(g.MinorGaps, lacksWorkspace) {
					continue
				}
				got := scopesOf(g)
				for id, scope := range want {
					if got[id] == "" || got[id] == lockfile.Dev && scope != lockfile.Dev {
						t.Fatalf("cut after %q: %s was %s and is %q", data[max(size-80, 0):size], id, scope, got[id])
					}
				}
			}
		})
	}
}
