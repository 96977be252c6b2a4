package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// tree makes files from "name" or "name=content".
func tree(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func onDisk(t *testing.T, fsys fs.FS) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return dir
}

func expect(t *testing.T, label string, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("%s = %v, want [%s]", label, got, want)
	}
}

func TestFind(t *testing.T) {
	r := Find(tree("package.json", "yarn.lock", "package-lock.json", "a/bun.lockb", "b/bun.lockb", "b/bun.lock",
		"a/node_modules/x/yarn.lock", ".git/yarn.lock", ".hidden/deno.lock", "deno.lock/package.json"),
		Options{Tracked: func() []string { t.Error("git was asked with nothing ignored"); return nil }})
	expect(t, "Lockfiles", r.Lockfiles, ".hidden/deno.lock a/bun.lockb b/bun.lock package-lock.json yarn.lock")
	expect(t, "Manifests", r.Manifests, "deno.lock/package.json package.json")
}

func TestExclude(t *testing.T) {
	files := tree("yarn.lock", "a/yarn.lock", "a/b/yarn.lock", "b/deno.lock")
	for glob, want := range map[string]string{
		"b":           "a/yarn.lock yarn.lock",
		"b/":          "a/yarn.lock yarn.lock",
		"./b":         "a/b/yarn.lock a/yarn.lock yarn.lock",
		"a/**":        "b/deno.lock yarn.lock",
		"a/*/*.lock":  "a/yarn.lock b/deno.lock yarn.lock",
		"yarn.*":      "b/deno.lock",
		"**/{a,b}/**": "yarn.lock",
	} {
		expect(t, glob, Find(files, Options{Exclude: []string{glob}}).Lockfiles, want)
	}
	if CheckGlob("a[") == nil || CheckGlob("a/**") != nil {
		t.Error("CheckGlob does not tell a bad glob from a good one")
	}
}

func TestGitignoreNeverHidesTrackedOrTopLockfiles(t *testing.T) {
	files := tree(".gitignore=*.lock\nout/\n", "yarn.lock", "a/yarn.lock", "b/yarn.lock", "out/package.json", "out/x/pnpm-lock.yaml", "skip/yarn.lock")
	for i := range 2 * peekBudget {
		files[fmt.Sprintf("out/%d.js", i)] = &fstest.MapFile{}
	}
	r := Find(files, Options{Exclude: []string{"skip"}, Tracked: func() []string {
		return []string{"yarn.lock", "a/yarn.lock", "out/x/pnpm-lock.yaml", "deleted/yarn.lock", "skip/yarn.lock"}
	}})
	expect(t, "Lockfiles", r.Lockfiles, "a/yarn.lock out/x/pnpm-lock.yaml yarn.lock")
	expect(t, "Ignored", r.Ignored, "b/yarn.lock")
	expect(t, "Manifests", r.Manifests, "")
}

func TestGitignoreAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := onDisk(t, tree("a/yarn.lock", "a/b/yarn.lock", "a/b/c/yarn.lock", "b/yarn.lock", "c/a/yarn.lock", "{a,b}/yarn.lock", "#x/yarn.lock"))
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "core.excludesFile="}, args...)...)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init", "-q")
	for _, rules := range [][2]string{
		{"a"}, {"/a"}, {"a/"}, {"a/b"}, {"**/b"}, {"a/**"}, {"a/**/yarn.lock"}, {"yarn.lock/"}, {"{a,b}"}, {"#x"}, {`\#x`}, {"b  \r"}, {"[!a]"},
		{"a\n!a/b"}, {"a/*\n!a/b"}, {"a/**\n!a/yarn.lock"}, {"*\n!*/\n!b/yarn.lock"}, {"*.lock", "!yarn.lock"}, {"", "/b/c"}, {"", "b"}, {"b", "!b"}, {"**/a/**"}, {"**"},
	} {
		for i, name := range []string{".gitignore", "a/.gitignore"} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(rules[i]+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want := slices.DeleteFunc(strings.Fields(git("ls-files", "--others", "--exclude-standard")), func(name string) bool { return !strings.HasSuffix(name, ".lock") })
		expect(t, fmt.Sprintf("%q", rules), Find(os.DirFS(dir), Options{}).Lockfiles, strings.Join(want, " "))
	}
}

// lockedFolder refuses to list one folder.
type lockedFolder struct {
	fstest.MapFS
	name string
}

func (l lockedFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	if name == l.name {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.MapFS.ReadDir(name)
}

func TestUnreadableFolder(t *testing.T) {
	r := Find(lockedFolder{tree("a/yarn.lock", "b/yarn.lock"), "a"}, Options{})
	expect(t, "Lockfiles", r.Lockfiles, "b/yarn.lock")
	if len(r.Unreadable) != 1 || r.Unreadable[0].Path != "a" || !errors.Is(r.Unreadable[0].Err, fs.ErrPermission) {
		t.Errorf("Unreadable = %v", r.Unreadable)
	}
}

func TestOwner(t *testing.T) {
	dir := onDisk(t, tree(`npm/package.json={"workspaces":["p/*"]}`, "npm/package-lock.json",
		"pnpm/pnpm-lock.yaml", "pnpm/pnpm-workspace.yaml=packages:\n- p/**\n- '!p/old'\n",
		"deno/deno.lock", `deno/deno.json={"workspace":["./p"]}`))
	for member, want := range map[string]string{
		"npm/p/a": "npm/package-lock.json", "npm/q": "", "npm": "", "pnpm/p/a/b": "pnpm/pnpm-lock.yaml", "pnpm/p/old": "", "deno/p": "deno/deno.lock",
	} {
		if got, ok := Owner(filepath.Join(dir, member), os.DirFS); ok != (want != "") || ok && got != filepath.Join(dir, want) {
			t.Errorf("Owner(%s) = %q, want %q", member, got, want)
		}
	}
}
