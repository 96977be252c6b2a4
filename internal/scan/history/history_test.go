package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
)

type files = map[string]string

const npmFile = "package-lock.json"

var (
	good = files{npmFile: npmLock(padded(locked{"evil": "1.0.0"}))}
	bad  = files{npmFile: npmLock(padded(locked{"evil": "2.0.0"}))}
	main = []string{"refs/heads/main"}
)

func wantSummary(t *testing.T, o outcome, ids []string, want ...string) {
	t.Helper()
	if got := o.summary(ids); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// wantNotices takes, for each notice, its code and then words that its message has.
func wantNotices(t *testing.T, got []facts.Notice, want ...[]string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(n facts.Notice, words []string) bool {
		return string(n.Code) == words[0] && !slices.ContainsFunc(words[1:], func(word string) bool { return !strings.Contains(n.Message, word) })
	}) {
		t.Errorf("got notices %v, want %q", got, want)
	}
}

func TestPeriods(t *testing.T) {
	const evil = "package-lock.json evil@2.0.0 "
	for name, c := range map[string]struct {
		commits []commit
		from    int
		want    []string
	}{
		"never":           {commits: line(good, good)},
		"came and went":   {commits: line(good, bad, bad, good), want: []string{evil + "1-3 []"}},
		"came back":       {commits: line(bad, good, bad), want: []string{evil + "0-1 2- [main]"}},
		"file is deleted": {commits: line(bad, files{}), want: []string{evil + "0-1 []"}},
		"file moves, and changes its manager": {
			commits: line(bad, files{"web/yarn.lock": formats["yarn"].write(locked{"evil": "2.0.0"})}),
			want:    []string{evil + "0-1 []", "web/yarn.lock evil@2.0.0 1- [main]"},
		},
		"a fix counts once it is merged": {
			commits: []commit{{nil, good, nil}, {[]int{0}, bad, nil}, {[]int{1}, good, nil}, {[]int{1, 2}, good, main}},
			want:    []string{evil + "1-3 []"},
		},
		"only a merge has it": {
			commits: []commit{{nil, good, nil}, {[]int{0}, good, nil}, {[]int{0, 1}, bad, nil}, {[]int{2}, good, main}},
			want:    []string{evil + "2-3 []"},
		},
		"a side branch keeps it": {
			commits: []commit{{nil, bad, []string{"refs/tags/v1"}}, {[]int{0}, good, main},
				{[]int{0}, bad, []string{"refs/remotes/origin/old"}}},
			want: []string{evil + "0-1 0- [origin/old v1]"},
		},
		"refs of other kinds": {
			commits: []commit{{nil, good, main}, {[]int{0}, bad, []string{"refs/pull/1/merge", "refs/changes/01/1/2", "refs/stash"}}},
			want:    []string{evil + "1- [refs/changes/01/1/2 refs/pull/1/merge refs/stash]"},
		},
		"an old merged pull request": {commits: []commit{{nil, bad, []string{"refs/pull/1/head"}}, {[]int{0}, good, main}}, from: 9},
		"gone before the day":        {commits: line(bad, good, good), from: 2},
		"gone on the day":            {commits: line(bad, bad, good), from: 2, want: []string{evil + "0-2 []"}},
		"untouched since":            {commits: line(bad, good, bad), from: 9, want: []string{evil + "2- [main]"}},
		"an old tag":                 {commits: []commit{{nil, bad, []string{"refs/tags/v1"}}, {[]int{0}, good, main}}, from: 9},
		"a branch that lags": {
			commits: []commit{{nil, bad, []string{"refs/heads/live"}}, {[]int{0}, good, main}}, from: 9,
			want: []string{evil + "0-1 [live]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, ids := makeRepository(t, c.commits)
			o := searchFor(t, dir, Options{From: dayOf(c.from)})
			wantSummary(t, o, ids, c.want...)
			wantNotices(t, o.Problems)
		})
	}
}

func TestDatesRefsAndHead(t *testing.T) {
	dir, ids := makeRepository(t, line(good, bad, good))
	testenv.Git(t, dir, "tag", "-m", "a", "annotated", ids[1])
	testenv.Git(t, dir, "tag", "-m", "b", "main", "annotated")
	testenv.Git(t, dir, "tag", "not-a-commit", ids[1]+":"+npmFile)
	o := searchFor(t, dir, Options{})
	want := []facts.Period{{AddedIn: ids[1], AddedAt: dayOf(1), RemovedIn: ids[2], RemovedAt: dayOf(2)}}
	h := o.held[npmFile+" evil@2.0.0"]
	if !slices.Equal(h.Periods, want) || !slices.Equal(h.Refs, []string{"annotated", "tags/main"}) || h.AtHead ||
		o.latest[npmFile] != ids[2] {
		t.Errorf("got %+v, and the latest version %v", h, o.latest)
	}
	if refs := o.Refs; refs.Seen != 5 || refs.Checked != 4 || refs.LeftOut["not-a-commit"] != 1 {
		t.Errorf("the refs are accounted for as %+v", refs)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the work tree now has %v", entries)
	}

	testenv.Git(t, dir, "update-ref", "--no-deref", "HEAD", ids[1])
	if h := searchFor(t, dir, Options{}).held[npmFile+" evil@2.0.0"]; !h.AtHead || !slices.Contains(h.Refs, "HEAD") {
		t.Errorf("with HEAD detached: %+v", h)
	}
}

func TestUnreadableVersions(t *testing.T) {
	pnpm := formats["pnpm"].write(padded(locked{"evil": "2.0.0"}))
	entry := fmt.Sprintf(legacyEntry, "node_modules/pad-020", "1.0.0") + ",\n"
	for name, c := range map[string]struct{ file, whole, broken, cause string }{
		"conflict":  {npmFile, bad[npmFile], strings.Replace(bad[npmFile], entry, "<<<<<<< HEAD\n"+entry, 1), "merge conflict"},
		"key twice": {npmFile, bad[npmFile], strings.Replace(bad[npmFile], entry, entry+entry, 1), "duplicate key"},
		"lost entry": {npmFile, bad[npmFile], strings.Replace(npmLock(locked{"a": "1.0.0"}), "node_modules/a", "node_modules/b", 1),
			"has no entry"},
		"cut JSON": {npmFile, bad[npmFile], bad[npmFile][:len(bad[npmFile])-9], "truncated"},
		"cut YAML": {"pnpm-lock.yaml", pnpm, pnpm[:strings.LastIndex(pnpm, "  'pad-090")], "truncated"},
		"link":     {npmFile, bad[npmFile], "-> ../elsewhere/" + npmFile, "link"},
	} {
		t.Run(name, func(t *testing.T) {
			whole, broken := files{c.file: c.whole}, files{c.file: c.broken}
			dir, ids := makeRepository(t, line(whole, broken, broken, whole, files{}))
			o := searchFor(t, dir, Options{})
			wantSummary(t, o, ids, c.file+" evil@2.0.0 0-4 []")
			wantNotices(t, o.Problems, []string{"unreadable-history", "from 2026-03-02 to 2026-03-04", ids[1][:10], c.cause})
			wantNotices(t, searchFor(t, dir, Options{From: dayOf(4)}).Problems)
		})
	}
}

func TestBunsBinaryLockfile(t *testing.T) {
	binary := files{"bun.lockb": "\x00"}
	dir, _ := makeRepository(t, line(binary, files{"bun.lockb": "\x00", "bun.lock": formats["bun"].write(locked{"a": "1.0.0"})}))
	wantNotices(t, searchFor(t, dir, Options{}).Problems, []string{"unreadable-history", "from 2026-03-01 to 2026-03-02"})
}

func TestClones(t *testing.T) {
	last := files{npmFile: npmLock(locked{"zz-evil": "2.0.0"}), "package.json": "{}"}
	origin, ids := makeRepository(t, line(good, bad, good, last))
	testenv.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	const past, present = npmFile + " evil@2.0.0 1-2 []", npmFile + " zz-evil@2.0.0 3- "
	const cloned = present + "[main origin/main]"
	for flag, c := range map[string]struct {
		want    []string
		problem [][]string
	}{
		"--mirror":           {want: []string{past, present + "[main]"}},
		"--depth=2":          {[]string{cloned}, [][]string{{"shallow-history", "before 2026-03-03", "git fetch --unshallow"}}},
		"--filter=blob:none": {[]string{cloned}, [][]string{{"unreadable-history", "from 2026-03-01 to 2026-03-04", "--refetch"}}},
		"--filter=tree:0":    {[]string{cloned}, [][]string{{"partial-history", "from 2026-03-01 to 2026-03-04", "--refetch"}}},
	} {
		t.Run(flag, func(t *testing.T) {
			dir := t.TempDir()
			testenv.Git(t, dir, "clone", "--quiet", "--no-local", "--no-single-branch", flag, origin, ".")
			before := testenv.Git(t, dir, "count-objects", "-v")
			o := searchFor(t, dir, Options{})
			wantSummary(t, o, ids, c.want...)
			wantNotices(t, o.Problems, c.problem...)
			wantNotices(t, searchFor(t, dir, Options{From: dayOf(4)}).Problems)
			if after := testenv.Git(t, dir, "count-objects", "-v"); after != before {
				t.Errorf("the search fetched objects: %s", after)
			}
		})
	}
}

func TestLostObjects(t *testing.T) {
	for object, code := range map[string]string{"HEAD~1:" + npmFile: "unreadable-history", "HEAD~1^{tree}": "partial-history"} {
		dir := t.TempDir()
		for _, state := range []files{bad, good, {npmFile: "{}"}} {
			testenv.Commit(t, testenv.Files(state).Write(t, dir))
		}
		id := testenv.Git(t, dir, "rev-parse", object)
		if err := os.Remove(filepath.Join(dir, ".git", "objects", id[:2], id[2:])); err != nil {
			t.Fatal(err)
		}
		if problems := searchFor(t, dir, Options{}).Problems; len(problems) == 0 || string(problems[0].Code) != code {
			t.Errorf("without %s: %v", object, problems)
		}
	}
}

func TestFolderExclusionsLinksAndSubmodules(t *testing.T) {
	lock := bad[npmFile]
	dir, ids := makeRepository(t, line(files{
		npmFile: lock, "web/" + npmFile: lock, "web/fixture/" + npmFile: lock, "website/" + npmFile: lock,
		"web/linked/" + npmFile: "-> ../" + npmFile,
	}))
	testenv.Git(t, dir, "reset", "--quiet", "--hard")
	testenv.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+ids[0]+",web/vendor")
	testenv.Git(t, dir, "commit", "--quiet", "--message=submodule")
	o := searchFor(t, filepath.Join(dir, "web"), Options{Skip: func(name string) bool { return strings.HasPrefix(name, "fixture") }})
	wantSummary(t, o, ids, npmFile+" evil@2.0.0 0- [main]")
	wantNotices(t, o.Problems, []string{"submodule-history"})
	testenv.Git(t, dir, "rm", "--quiet", "--cached", "web/vendor")
	testenv.Git(t, dir, "commit", "--quiet", "--message=removed")
	wantNotices(t, searchFor(t, dir, Options{From: time.Now().AddDate(0, 0, 1)}).Problems)
}

func TestWorstScope(t *testing.T) {
	state := func(section, other string) files {
		return files{
			"yarn.lock":    formats["yarn"].write(padded(locked{"evil": "2.0.0", "pad-001": other})),
			"package.json": fmt.Sprintf(`{%q: {"evil": "2.0.0"}}`, section),
		}
	}
	dir, _ := makeRepository(t, line(state("devDependencies", "1.0.0"), state("dependencies", "1.0.1"), state("devDependencies", "1.0.2")))
	for worst, want := range map[bool]lockfile.Scope{false: lockfile.Dev, true: lockfile.Prod} {
		results, _ := matchMalware(searchFor(t, dir, Options{WorstScope: worst}).versions["yarn.lock evil@2.0.0"].Graph)
		if results[0].Scope != want {
			t.Errorf("with WorstScope %v the scope is %s", worst, results[0].Scope)
		}
	}
}

func TestNothingToSearch(t *testing.T) {
	testenv.Tool(t, "git")
	dir := t.TempDir()
	if _, err := Search(t.Context(), dir, Options{}); err == nil || !strings.Contains(err.Error(), "not a git repository") {
		t.Errorf("in a plain folder: %v", err)
	}
	testenv.Git(t, dir, "init", "--quiet")
	if o := searchFor(t, dir, Options{}); o.Lockfiles != 0 || len(o.Problems) > 0 {
		t.Errorf("with no commit: %+v", o)
	}
}

func TestProgressAndCancelling(t *testing.T) {
	dir, _ := makeRepository(t, line(good, bad))
	var steps []int
	searchFor(t, dir, Options{Progress: func(done, total int) { steps = append(steps, 100*done/total) }})
	if !slices.Equal(steps, []int{25, 50, 75, 100}) {
		t.Errorf("progress: %v", steps)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Search(ctx, dir, Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestPullRequestsAreSearchedAndUnfetchedBranchesAreAProblem(t *testing.T) {
	origin, ids := makeRepository(t, []commit{
		{nil, good, []string{"refs/heads/main", "refs/pull/1/head"}},
		{[]int{0}, bad, []string{"refs/pull/2/head"}},
		{[]int{0}, files{"yarn.lock": formats["yarn"].write(locked{"evil": "2.0.0"})}, []string{"refs/heads/bot"}},
	})
	clone := func(flag string) string {
		dir := t.TempDir()
		testenv.Git(t, dir, "clone", "--quiet", "--no-local", flag, origin, ".")
		return dir
	}
	const onBranch = "yarn.lock evil@2.0.0 2- "

	o := searchFor(t, clone("--mirror"), Options{})
	wantNotices(t, o.Problems)
	wantSummary(t, o, ids, npmFile+" evil@2.0.0 1- [refs/pull/2/head]", onBranch+"[bot]")

	narrow := clone("--single-branch")
	wantNotices(t, searchFor(t, narrow, Options{}).Problems, []string{"unfetched-branches", "git remote set-branches origin '*'"})
	testenv.Git(t, narrow, "remote", "set-branches", "origin", "*")
	testenv.Git(t, narrow, "fetch", "--quiet", "origin")
	o = searchFor(t, narrow, Options{})
	wantNotices(t, o.Problems)
	wantSummary(t, o, ids, onBranch+"[origin/bot]")

	testenv.Git(t, narrow, "config", "--add", "remote.origin.fetch", "^refs/heads/dependabot/*")
	wantNotices(t, searchFor(t, narrow, Options{}).Problems, []string{"unfetched-branches"})
}

func TestAReplacedCommitIsStillSearched(t *testing.T) {
	dir, ids := makeRepository(t, []commit{{nil, bad, nil}, {[]int{0}, good, main}, {nil, good, nil}})
	testenv.Git(t, dir, "replace", ids[0], ids[2])
	wantSummary(t, searchFor(t, dir, Options{}), ids, npmFile+" evil@2.0.0 0-1 []")
}

func TestOlderStashesAndOtherWorkTrees(t *testing.T) {
	dir, ids := makeRepository(t, []commit{{nil, good, main}, {[]int{0}, bad, nil}, {[]int{0}, bad, nil}})
	for _, id := range []string{ids[1], ids[0]} {
		testenv.Git(t, dir, "update-ref", "--create-reflog", "refs/stash", id)
	}
	testenv.Git(t, dir, "worktree", "add", "--quiet", "--detach", filepath.Join(t.TempDir(), "trial"), ids[2])
	wantSummary(t, searchFor(t, dir, Options{}), ids, npmFile+" evil@2.0.0 1- 2- [refs/stash@{1} worktrees/trial/HEAD]")
}

func TestARealStashIsNoGap(t *testing.T) {
	sample := with(good, files{"package.json": `{"dependencies": {"evil": "^1.0.0"}}`})
	dir := testenv.Files(sample).Write(t, t.TempDir())
	testenv.Commit(t, dir)
	testenv.Files(with(bad, files{"notes.txt": "untracked"})).Write(t, dir)
	testenv.Git(t, dir, "stash", "--include-untracked")
	o := searchFor(t, dir, Options{})
	wantNotices(t, o.Problems)
	if refs := o.held[npmFile+" evil@2.0.0"].Refs; !slices.Equal(refs, []string{"refs/stash"}) {
		t.Errorf("the refs are %v", refs)
	}
}
