package gitref

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func openTree(t *testing.T, root, ref string) *Tree {
	t.Helper()
	tree, err := Open(t.Context(), root, ref)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tree.Close() })
	return tree
}

func TestTreeHasTheCommitsFiles(t *testing.T) {
	root := testenv.Files{"a.txt": "old", "deep/er/b.txt": "b", "with space/ü.txt": "u"}.Write(t, t.TempDir())
	links := map[string]string{"file": "a.txt", "folder": "deep/er", "deep/up": "../a.txt", "out": "../a.txt", "absolute": root,
		"loop": "loop"}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			testenv.Skip(t, "no symbolic links here")
		}
	}
	testenv.Commit(t, root)
	testenv.Files{"a.txt": "new", "added.txt": "x", "deep": testenv.Deleted}.Write(t, root)
	tree := openTree(t, root, "main")

	for name, want := range map[string]string{
		"a.txt": "old", "deep/er/b.txt": "b", "with space/ü.txt": "u", "file": "old", "folder/b.txt": "b", "deep/up": "old",
	} {
		if got, err := fs.ReadFile(tree, name); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"added.txt", "out", "absolute/a.txt", "../a.txt", "a.txt/below"} {
		if _, err := fs.ReadFile(tree, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s gives %v, want it to be absent", name, err)
		}
	}
	if _, err := fs.ReadFile(tree, "loop"); err == nil || !strings.Contains(err.Error(), "too many symbolic links") {
		t.Errorf("a loop of links gives %v", err)
	}
	if found, _ := fs.Glob(tree, "deep/*/*.txt"); !slices.Equal(found, []string{"deep/er/b.txt"}) {
		t.Errorf("the folders list %v", found)
	}
}

func TestUnknownRefNamesTheFetch(t *testing.T) {
	full := testenv.Files{"a.txt": "1"}.Write(t, t.TempDir())
	testenv.Commit(t, full)
	testenv.Commit(t, full)
	shallow := t.TempDir()
	testenv.Git(t, shallow, "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(full), ".")

	for _, test := range []struct{ root, ref, want string }{
		{full, "--output=x", "is not a git ref"},
		{full, "origin/next", "git fetch origin next:refs/remotes/origin/next"},
		{full, "v2", "git fetch origin v2:v2"},
		{full, "abc123", "git fetch origin abc123"},
		{shallow, "HEAD~1", "git fetch --unshallow"},
		{shallow, "v2", "git fetch --depth=1 origin v2:v2"},
	} {
		if _, err := Open(t.Context(), test.root, test.ref); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gives %v, want %q", test.ref, err, test.want)
		}
	}
}

func TestSubmoduleHasItsPinnedCommit(t *testing.T) {
	root := testenv.Files{"sub/a.txt": "pinned"}.Write(t, t.TempDir())
	sub := filepath.Join(root, "sub")
	testenv.Commit(t, sub)
	testenv.Commit(t, root)
	testenv.Commit(t, testenv.Files{"a.txt": "later"}.Write(t, sub))
	if got, err := fs.ReadFile(openTree(t, root, "main"), "sub/a.txt"); string(got) != "pinned" {
		t.Errorf("the submodule's file holds %q (%v)", got, err)
	}

	testenv.Commit(t, testenv.Files{".git": testenv.Deleted}.Write(t, sub))
	if err := openTree(t, root, "main").Unlisted("sub/a.txt"); err == nil || !strings.Contains(err.Error(), "git -C sub fetch") {
		t.Errorf("a submodule that lacks its commit gives %v", err)
	}
}

func TestTrackedIsRelativeToTheFolder(t *testing.T) {
	root := testenv.Files{"top.txt": "", "app/a.txt": "", "app/b/c.txt": "", "apple/d.txt": ""}.Write(t, t.TempDir())
	testenv.Commit(t, root)
	testenv.Files{"app/untracked.txt": ""}.Write(t, root)
	for dir, want := range map[string][]string{
		".":   {"app/a.txt", "app/b/c.txt", "apple/d.txt", "top.txt"},
		"app": {"a.txt", "b/c.txt"},
	} {
		if got, err := Tracked(t.Context(), filepath.Join(root, dir)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s tracks %v (%v), want %v", dir, got, err, want)
		}
		if top, ok := Root(filepath.Join(root, dir)); !ok || top != root {
			t.Errorf("the repository of %s is %q", dir, top)
		}
	}
}

func TestCommitsAreListedInAnyEncoding(t *testing.T) {
	for _, setting := range []string{"i18n.logOutputEncoding", "i18n.commitEncoding"} {
		root := testenv.Files{"a.txt": "1"}.Write(t, t.TempDir())
		testenv.Commit(t, root)
		testenv.Commit(t, root)
		testenv.Git(t, root, "config", setting, "UTF-16")
		repository, err := OpenRepository(t.Context(), root)
		if err != nil {
			t.Fatal(err)
		}
		refs, err := repository.Refs(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		commits, err := repository.Commits(t.Context(), refs)
		if err != nil || len(commits) != 2 || commits[1].ID != refs[0].Commit || !slices.Equal(commits[1].Parents, []int{0}) {
			t.Errorf("with %s, the commits are %+v (%v)", setting, commits, err)
		}
	}
}
