package history

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// project is the state of one folder in a random history.
type sample struct {
	format   string
	packages locked
}

func (p sample) changed(random *rand.Rand) sample {
	p.packages = maps.Clone(p.packages)
	name := pick(random, "@a/evil", "evil", "evil", "pad-050x", "zz-evil", "pad-007")
	if p.packages[name] = pick(random, "1.0.0", "2.0.0", "2.0.1"); random.IntN(3) == 0 {
		delete(p.packages, name)
	}
	return p
}

// randomHistory has branches, merges, second roots, tags, and lockfiles that move, vanish and change their manager.
func randomHistory(random *rand.Rand, size int) []commit {
	commits, states, hasChild := make([]commit, size), make([]map[string]sample, size), make([]bool, size)
	names := slices.Sorted(maps.Keys(formats))
	for i := range commits {
		c, state := &commits[i], map[string]sample{}
		if i > 0 && random.IntN(25) > 0 {
			c.parents = []int{max(i-1-random.IntN(3), 0)}
			state = maps.Clone(states[c.parents[0]])
			for other := random.IntN(i); random.IntN(3) == 0 && !slices.Contains(c.parents, other); other = random.IntN(i) {
				c.parents = append(c.parents, other)
				if random.IntN(2) == 0 {
					maps.Copy(state, states[other])
				}
			}
		}
		dir := pick(random, ".", ".", "web", "apps/a b")
		switch p, exists := state[dir]; {
		case !exists:
			state[dir] = sample{pick(random, names...), padded(nil)}.changed(random)
		case random.IntN(10) == 0:
			delete(state, dir)
			state[pick(random, "web", "node_modules/x")] = p
		case random.IntN(8) == 0:
			state[dir] = sample{pick(random, names...), p.packages}
		case random.IntN(5) > 0:
			state[dir] = p.changed(random)
		}
		c.files, states[i] = map[string]string{}, state
		for dir, p := range state {
			c.files[path.Join(dir, formats[p.format].file)] = formats[p.format].write(p.packages)
		}
		for _, parent := range c.parents {
			hasChild[parent] = true
		}
	}
	for i := range commits {
		if !hasChild[i] || random.IntN(8) == 0 {
			commits[i].refs = []string{fmt.Sprintf("refs/%s%d", pick(random, "heads/b", "tags/v", "remotes/origin/b"), i)}
		}
	}
	return commits
}

// checkOutAndScan returns each "path name@version" that a scan of the commit finds.
func checkOutAndScan(t *testing.T, dir, id string) map[string]bool {
	testenv.Git(t, dir, "read-tree", "--reset", "-u", id)
	found := map[string]bool{}
	for _, name := range discover.Find(os.DirFS(dir), discover.Options{}).Lockfiles {
		g, err := lockfile.Read(os.DirFS(dir), name)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range matcher.Match(g, malware) {
			found[name+" "+r.Name+"@"+r.Version] = true
		}
	}
	return found
}

// naiveSummary follows every line of descent from each commit that brought the package.
func naiveSummary(key string, commits []commit, found []map[string]bool) string {
	summary, refs := key, []string{}
	for i, c := range commits {
		if !found[i][key] {
			continue
		}
		for _, ref := range c.refs {
			refs = append(refs, strings.SplitN(ref, "/", 3)[2])
		}
		if slices.ContainsFunc(c.parents, func(parent int) bool { return found[parent][key] }) {
			continue
		}
		end, isOpen := none, false
		var descend func(from int)
		descend = func(from int) {
			isTip := true
			for child, c := range commits {
				if isChild := slices.Contains(c.parents, from); isChild && found[child][key] {
					isTip = false
					descend(child)
				} else if isChild {
					isTip, end = false, max(end, child)
				}
			}
			isOpen = isOpen || isTip
		}
		if descend(i); end != none {
			summary += fmt.Sprintf(" %d-%d", i, end)
		}
		if isOpen {
			summary += fmt.Sprintf(" %d-", i)
		}
	}
	slices.Sort(refs)
	return fmt.Sprint(summary, " ", refs)
}

func TestSearchEqualsScanningEveryCommit(t *testing.T) {
	for seed := range uint64(6) {
		commits := randomHistory(rand.New(rand.NewPCG(seed, 14)), 40)
		dir, ids := makeRepository(t, commits)
		got := searchFor(t, dir, Options{})

		found, ever := make([]map[string]bool, len(ids)), map[string]bool{}
		for i, id := range ids {
			found[i] = checkOutAndScan(t, dir, id)
			maps.Copy(ever, found[i])
		}
		var want []string
		for key := range ever {
			want = append(want, naiveSummary(key, commits, found))
		}
		slices.Sort(want)
		if len(want) < 3 || len(got.Problems) > 0 || !slices.Equal(got.summary(ids), want) {
			t.Errorf("seed %d: problems %v; got\n%s\nwant\n%s", seed, got.Problems, strings.Join(got.summary(ids), "\n"),
				strings.Join(want, "\n"))
		}
	}
}
