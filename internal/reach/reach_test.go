package reach

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fscan-dev/fscan/lockfile"
)

// Random graphs with loops, in both directions and with more than one pass.
func TestNamesEqualsOneSearchForEachOrigin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	follow := func(_ int, d lockfile.Dependency) bool { return d.Kind != lockfile.Development }
	for range 40 {
		const size = 300
		g := &lockfile.Graph{Packages: make([]lockfile.Package, size)}
		for range random.IntN(3 * size) {
			p := &g.Packages[random.IntN(size)]
			p.Dependencies = append(p.Dependencies, lockfile.Dependency{To: random.IntN(size), Kind: lockfile.Kind(random.IntN(4))})
		}
		origins, targets := Origins{}, make([][]int, 1+random.IntN(200))
		for i := range random.IntN(200) {
			origins[fmt.Sprint(i)] = []int{random.IntN(size), random.IntN(size)}
		}
		for i := range targets {
			targets[i] = []int{random.IntN(size), random.IntN(size)}
		}

		want := make([][]string, len(targets))
		for name, starts := range origins {
			seen := map[int]bool{}
			for stack := slices.Clone(starts); len(stack) > 0; stack = stack[1:] {
				if from := stack[0]; !seen[from] {
					seen[from] = true
					for _, d := range g.Packages[from].Dependencies {
						if follow(from, d) {
							stack = append(stack, d.To)
						}
					}
				}
			}
			for i, target := range targets {
				if seen[target[0]] || seen[target[1]] {
					want[i] = append(want[i], name)
				}
			}
		}
		for i, got := range origins.Names(g, targets, follow) {
			if slices.Sort(want[i]); !slices.Equal(got, want[i]) {
				t.Fatalf("got %v, want %v", got, want[i])
			}
		}
	}
}
