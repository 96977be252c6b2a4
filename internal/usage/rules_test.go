package usage_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/usage"
	"github.com/fscan-dev/fscan/internal/usage/rules"
)

// app is a small project, and the finding to ask it about.
type app struct {
	pkg, id, label string
	files          map[string]string
}

func (a app) name() string { return a.pkg + " " + a.id + " " + a.label }

// readApps reads archives whose files are named "PACKAGE ID LABEL PATH".
func readApps(t testing.TB, glob string) []app {
	t.Helper()
	var apps []app
	archives, _ := filepath.Glob(glob)
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			fields := strings.Fields(file.Name)
			if len(fields) != 4 {
				t.Fatalf("%s: %q is not PACKAGE ID LABEL PATH", name, file.Name)
			}
			next := app{fields[0], fields[1], fields[2], map[string]string{}}
			if len(apps) == 0 || apps[len(apps)-1].name() != next.name() {
				apps = append(apps, next)
			}
			apps[len(apps)-1].files[fields[3]] = string(file.Data)
		}
	}
	if len(apps) == 0 {
		t.Fatalf("no cases in %s", glob)
	}
	return apps
}

func mapFS(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// judge asks about the app's folder. Without a package.json of its own, it gets one that declares the package.
func (a app) judge(t testing.TB) facts.Usage {
	fsys := mapFS(a.files)
	if fsys["package.json"] == nil {
		manifest, _ := json.Marshal(map[string]map[string]string{"dependencies": {a.pkg: "*"}})
		fsys["package.json"] = &fstest.MapFile{Data: manifest}
	}
	verdicts, err := usage.ForFolder(fsys, ".", usage.BuiltinRules()).Judge(t.Context(),
		[]usage.Query{{Package: a.pkg, IDs: []string{a.id}}})
	if err != nil {
		t.Fatal(err)
	}
	return evidence.Usage(verdicts[0])
}

// expect checks the status, and that the evidence starts at a line that is marked "here", if the app has one.
func (a app) expect(t *testing.T, want facts.UsageStatus) {
	t.Helper()
	got := a.judge(t)
	if got.Status != want {
		t.Fatalf("got %s, want %s: %s %v", got.Status, want, got.Reason, got.Evidence)
	}
	isMarked := func(text string) bool { return strings.Contains(text, "// here") || strings.Contains(text, "# here") }
	hasMark := false
	for _, text := range a.files {
		hasMark = hasMark || isMarked(text)
	}
	if !hasMark {
		if want == facts.InUse {
			t.Fatal(`the case marks no line with "// here"`)
		}
		return
	}
	if len(got.Evidence) == 0 {
		t.Fatal("no evidence")
	}
	first := got.Evidence[0]
	if lines := strings.Split(a.files[first.Path], "\n"); first.Line > len(lines) || !isMarked(lines[first.Line-1]) {
		t.Errorf("the evidence starts at the wrong line: %v", got.Evidence)
	}
}

func TestEachRuleHasACaseThatMeetsItAndOneThatDoesNot(t *testing.T) {
	builtin, err := rules.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	apps := readApps(t, "testdata/rules/*.txtar")
	used := 0
	for _, rule := range builtin {
		for _, id := range rule.IDs {
			for _, pkg := range rule.Packages {
				if found, _ := usage.BuiltinRules().Describe(pkg, []string{id}); found.Trigger != rule.Trigger {
					t.Errorf("%s is not in the file of %s, or two rules have it", id, pkg)
				}
			}
		}
		if rule.Kind == rules.Other {
			continue
		}
		missed := facts.UsageUnknown
		if rule.Firm {
			missed = facts.NotInUse
		}
		for label, want := range map[string]facts.UsageStatus{"meets": facts.InUse, "misses": missed} {
			i := slices.IndexFunc(apps, func(a app) bool {
				return a.label == label && slices.Contains(rule.Packages, a.pkg) && slices.Contains(rule.IDs, a.id)
			})
			if i < 0 {
				t.Errorf("%s has no case that %s it", rule.IDs[0], label)
				continue
			}
			used++
			t.Run(apps[i].name(), func(t *testing.T) { apps[i].expect(t, want) })
		}
	}
	if used != len(apps) {
		t.Errorf("%d of the %d cases belong to no rule", len(apps)-used, len(apps))
	}
}
