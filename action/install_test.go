package action_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

const releaseGreeting = "this is the released program"

// serveRelease publishes v1.2.3, whose program says that it ran and hands over to
// the real one. edit may change the list of checksums.
func (f *fixture) serveRelease(archiveName string, edit func(checksums string) string) {
	t := f.t
	testenv.Tool(t, "curl")
	program := &fstest.MapFile{Mode: 0o755, Data: fmt.Appendf(nil, "#!/bin/sh\necho %s >&2\nexec '%s' \"$@\"\n", releaseGreeting, testenv.Binary(t))}
	var archive bytes.Buffer
	if strings.HasSuffix(archiveName, ".zip") {
		testenv.Tool(t, "unzip")
		w := zip.NewWriter(&archive)
		must(t, w.AddFS(fstest.MapFS{"fscan.exe": program}))
		must(t, w.Close())
	} else {
		compressed := gzip.NewWriter(&archive)
		w := tar.NewWriter(compressed)
		must(t, w.AddFS(fstest.MapFS{"fscan": program}))
		must(t, w.Close())
		must(t, compressed.Close())
	}
	checksums := fmt.Sprintf("%x  another.deb\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256(archive.Bytes()), archiveName)
	if edit != nil {
		checksums = edit(checksums)
	}
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"v1.2.3/" + archiveName: {Data: archive.Bytes()},
		"v1.2.3/checksums.txt":  {Data: []byte(checksums)},
	}))
	t.Cleanup(server.Close)
	f.env["FSCAN_RELEASES_URL"] = server.URL
	delete(f.env, "FSCAN_BINARY")
}

func TestReleaseIsDownloaded(t *testing.T) {
	for archive, runner := range map[string][2]string{
		"fscan_1.2.3_linux_amd64.tar.gz":  {"Linux", "X64"},
		"fscan_1.2.3_darwin_arm64.tar.gz": {"macOS", "ARM64"},
		"fscan_1.2.3_windows_amd64.zip":   {"Windows", "X64"},
	} {
		t.Run(archive, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-old"))
			f.push()
			f.serveRelease(archive, nil)
			f.github["action_ref"] = "v1.2.3"
			f.env["RUNNER_OS"], f.env["RUNNER_ARCH"] = runner[0], runner[1]
			r := f.run()
			r.expect(t, verdict{"1", "1", "1", 1})
			expectText(t, "the log", r.log, releaseGreeting)
		})
	}
}

func TestReleaseIsFoundFromAPinnedCommit(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	f.serveRelease("fscan_1.2.3_linux_amd64.tar.gz", nil)

	// The runner gets an Action as an archive that git made.
	source := t.TempDir()
	must(t, os.CopyFS(filepath.Join(source, "action"), os.DirFS(".")))
	f.git(source, "init", "--quiet")
	f.git(source, "add", "--all")
	f.git(source, "commit", "--quiet", "--message=release")
	f.git(source, "tag", "v1.2.3")
	f.git(source, "tag", "v1")
	unpack := func() {
		f.actionPath, f.github["action_ref"] = t.TempDir(), f.git(source, "rev-parse", "HEAD")
		f.git(source, "archive", "--output=source.tar", "HEAD")
		must(t, exec.Command("tar", "-xf", filepath.Join(source, "source.tar"), "-C", f.actionPath).Run())
	}
	unpack()
	r := f.run()
	r.expect(t, verdict{"1", "1", "1", 1})
	expectText(t, "the log", r.log, releaseGreeting)

	f.git(source, "commit", "--quiet", "--allow-empty", "--message=later")
	unpack()
	expectText(t, "the log", f.run().log, "not a release")
}

func TestWrongChecksumFails(t *testing.T) {
	const archive = "fscan_1.2.3_linux_amd64.tar.gz"
	for name, edit := range map[string]func(string) string{
		"another file's": strings.NewReplacer("another.deb", archive, archive, "another.deb").Replace,
		"not listed":     func(string) string { return "" },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-safe"))
			f.push()
			f.serveRelease(archive, edit)
			f.github["action_ref"] = "v1.2.3"
			r := f.run()
			r.expect(t, verdict{})
			r.expectCommand(t, "::error", "checksum")
			if len(r.ran) != 1 {
				t.Errorf("the Action went on: %q", r.ran)
			}
		})
	}
}

// smallSource returns the Action with a command that only hands over to the real one, and so builds quickly.
func smallSource(t *testing.T) string {
	const program = `package main

import ("os"; "syscall")

func main() { panic(syscall.Exec(%q, os.Args, os.Environ())) }
`
	source := t.TempDir()
	must(t, os.CopyFS(filepath.Join(source, "action"), os.DirFS(".")))
	writeFile(t, filepath.Join(source, "go.mod"), "module example.com/fscan\n\ngo 1.21\n")
	writeFile(t, filepath.Join(source, "cmd", "fscan", "main.go"), fmt.Sprintf(program, testenv.Binary(t)))
	return source
}

func TestBuildsFromSourceWithoutARelease(t *testing.T) {
	f := newFixture(t, project(".", "fx-old").and(files{"go.work": "not fscan's"}))
	f.push()
	f.serveRelease("fscan_1.2.3_linux_amd64.tar.gz", nil)
	f.actionPath, f.github["action_ref"] = smallSource(t), "v9.9.9"
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		must(t, err)
		f.env[name] = strings.TrimSpace(string(value))
	}
	f.env["GOPROXY"], f.env["GOOS"], f.env["GOFLAGS"] = "off", "js", "-mod=vendor"
	// Go's telemetry would go on writing under HOME while the test removes it.
	f.env["HOME"], f.env["XDG_CONFIG_HOME"] = os.Getenv("HOME"), os.Getenv("XDG_CONFIG_HOME")

	// The runner has no Go, unless that shares its folder with the shell's tools.
	hasGo := false
	folders := slices.DeleteFunc(filepath.SplitList(f.env["PATH"]), func(folder string) bool {
		_, noGo := exec.LookPath(filepath.Join(folder, "go"))
		_, noGit := exec.LookPath(filepath.Join(folder, "git"))
		hasGo = hasGo || noGo == nil && noGit == nil
		return noGo == nil && noGit != nil
	})
	f.env["PATH"] = strings.Join(folders, string(os.PathListSeparator))

	path := f.env["PATH"]
	expectSteps := func(builds, saves bool) {
		t.Helper()
		f.env["PATH"] = path
		r := f.run()
		r.expect(t, verdict{"1", "1", "1", 1})
		for step, want := range map[string]bool{"Set up Go": builds && !hasGo, "Build fscan": builds, "Save the build": saves} {
			if slices.Contains(r.ran, step) != want {
				t.Errorf("ran %q; want %q to run: %t", r.ran, step, want)
			}
		}
	}
	expectSteps(true, true)
	f.pullRequest(files{"README": "unrelated"})
	f.inputs["only-new"] = "false"
	expectSteps(false, false)

	// Another source is built anew, and a pull request's build is not kept.
	writeFile(t, filepath.Join(f.actionPath, "cmd", "fscan", "more.go"), "package main\n")
	expectSteps(true, false)
}
