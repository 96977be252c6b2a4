package fscan_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// buildOutside runs a go command on files in a module of their own, which uses this checkout.
// It returns the path of the program that the command writes.
func buildOutside(t *testing.T, files testenv.Files, args ...string) string {
	t.Helper()
	module := t.TempDir()
	files["go.mod"] = "module example.com/program\n\ngo 1.26.0\n"
	files["go.work"] = "go 1.26.0\n\nuse .\nuse \"" + filepath.ToSlash(testenv.Root(t)) + "\"\n"
	files.Write(t, module)
	build := exec.Command(testenv.Tool(t, "go"), append(args, "-o", "program.exe")...)
	build.Dir = module
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(module, "program.exe")
}

func readText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestProgramInAnotherModuleGetsTheCommandsReport(t *testing.T) {
	program := buildOutside(t, testenv.Files{"main.go": readText(t, "testdata/program/main.go")}, "build")
	got, err := exec.Command(program, "testdata/demo").Output()
	want, _ := exec.Command(testenv.Binary(t), "--db", "builtin", "--format", "json", "testdata/demo").Output()
	if err != nil || !bytes.Equal(got, want) || !bytes.Contains(got, []byte("CVE-2026-120215")) {
		t.Errorf("%v; the program printed:\n%s\nand the command:\n%s", err, got, want)
	}
}

// testdata/released holds the examples as the last release showed them. They change only with a release.
func TestReleasedExamplesBuildAndRun(t *testing.T) {
	packageClause := regexp.MustCompile(`(?m)^package \w+`)
	exampleName := regexp.MustCompile(`\bExample\w*`)
	files, examples := testenv.Files{}, map[string][]string{}
	for _, folder := range []string{".", "advisories", "lockfile", "matcher", "report"} {
		source := readText(t, filepath.Join("testdata", "released", folder, "example_test.go"))
		files["in"+folder+"_test.go"] = packageClause.ReplaceAllString(source, "package released")
		examples[folder] = exampleName.FindAllString(source, -1)
	}
	program := buildOutside(t, files, "test", "-c", "-vet=off")
	for folder, names := range examples {
		run := exec.Command(program, "-test.v", "-test.run", "^("+strings.Join(names, "|")+")$")
		run.Dir = folder // Each example reads the fixtures of its own package.
		out, err := run.CombinedOutput()
		if passed := bytes.Count(out, []byte("--- PASS")); err != nil || passed != len(names) {
			t.Errorf("%s: %d of %d examples passed: %v\n%s", folder, passed, len(names), err, out)
		}
	}
}
