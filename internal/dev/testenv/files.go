package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Files is the content of files, by their slash-separated paths.
type Files map[string]string

// Deleted, as a file's content, makes Files.Write remove the file or folder.
const Deleted = "\x00deleted"

// Write puts the files below dir, and returns dir.
func (files Files) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, content := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		err := os.MkdirAll(filepath.Dir(file), 0o755)
		if err == nil && content == Deleted {
			err = os.RemoveAll(file)
		} else if err == nil {
			err = os.WriteFile(file, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Symlink makes a symbolic link, or skips the test where that cannot be done.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		_, err = os.Lstat(link) // Wine says that it made one, and makes none.
	}
	if err != nil && runtime.GOOS == "windows" {
		Skip(t, "symbolic links cannot be made here")
	} else if err != nil {
		t.Fatal(err)
	}
}

// Git runs git in dir, apart from the user's own settings, and returns what it printed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command(Tool(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit makes dir a repository if it is none yet, and commits all that it holds.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "init", "--quiet", "--initial-branch=main")
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--quiet", "--allow-empty", "--message=change")
}
