package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// withEachRelease runs test in a copy of the app and of what an earlier fscan stored for it; see testdata/stored/README.md.
func withEachRelease(t *testing.T, test func(*testing.T, feedtest.Env)) {
	for _, release := range []string{"bc0a1c5", "108c5cb"} {
		t.Run(release, func(t *testing.T) {
			dir := t.TempDir()
			for _, folder := range []string{"app", release} {
				if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "stored", folder))); err != nil {
					t.Fatal(err)
				}
			}
			t.Chdir(dir)
			env := feedtest.LoopbackEnv(t)
			env["FSCAN_DB"] = "advisories.db"
			test(t, env)
		})
	}
}

func TestStoredFilesOpenWhole(t *testing.T) {
	withEachRelease(t, func(t *testing.T, env feedtest.Env) {
		expectAllThatWasSaid(t, env)
		succeed(t, env, "db", "verify")
	})
}

func TestStoredSnapshotImportsWhole(t *testing.T) {
	withEachRelease(t, func(t *testing.T, env feedtest.Env) {
		env["FSCAN_DB"] = "imported.db"
		succeed(t, env, "db", "import", "team.snapshot")
		expectAllThatWasSaid(t, env)
	})
}

func TestStoredDatabaseTakesChanges(t *testing.T) {
	withEachRelease(t, func(t *testing.T, env feedtest.Env) {
		testenv.Files{"new.txt": "fx-parent@1.0.0\n"}.Write(t, ".")
		succeed(t, env, "db", "import", "--malware", "new.txt")
		expectInScan(t, env, "fx-parent is listed as malware", true)
		succeed(t, env, "db", "remove", "new.txt")
		expectSaid(t, "scan", scanStored(t, env), "updatedAt")

		succeed(t, env, "db", "remove", "worm.txt")
		records := append(feedtest.Padding()[:20], feedtest.OSVRecord("FX-new", "fx-parent", "2.0.0", time.Now()))
		env["FSCAN_OSV_URL"] = feedtest.NewOSV(t, records...).URL
		succeed(t, env, "db", "sync", "--source", "osv")
		succeed(t, env, "db", "verify")
		for text, want := range map[string]bool{"fx-listed is listed": false, "FX-new": true, "FX-local": true, "CVE-2026-900002": true} {
			expectInScan(t, env, text, want)
		}
	})
}

func TestStoredPolicyTakesChanges(t *testing.T) {
	withEachRelease(t, func(t *testing.T, env feedtest.Env) {
		// Its unreadable range would make the scan incomplete.
		succeed(t, env, "db", "remove", "--source", "github")
		runFscan(t, env, "--offline", "--max-age", "0", "--accept", "An old finding", "--until", "2099-01-01")
		for _, reason := range []string{"An old finding", "The parser is never given user input.", "Carried over from osv-scanner."} {
			expectInScan(t, env, reason, true)
		}
	})
}

func succeed(t *testing.T, env feedtest.Env, args ...string) outcome {
	t.Helper()
	o := runFscan(t, env, args...)
	if o.code != 0 {
		t.Fatalf("fscan %s: exit %d: %s", strings.Join(args, " "), o.code, o.stderr)
	}
	return o
}

func scanStored(t *testing.T, env feedtest.Env) outcome {
	t.Helper()
	return runFscan(t, env, "--offline", "--max-age", "0", "--early-warnings", "--format", "json")
}

func expectInScan(t *testing.T, env feedtest.Env, text string, want bool) {
	t.Helper()
	if o := scanStored(t, env); o.code != 1 || strings.Contains(o.stdout, text) != want {
		t.Errorf("exit %d; %q should be there: %v\n%s%s", o.code, text, want, o.stderr, o.stdout)
	}
}

func expectAllThatWasSaid(t *testing.T, env feedtest.Env) {
	t.Helper()
	expectSaid(t, "scan", scanStored(t, env))
	expectSaid(t, "status", succeed(t, env, "db", "status", "--format", "json"), "path")
	explained, _ := filepath.Glob(filepath.Join("said", "*-*.json"))
	if len(explained) == 0 {
		t.Error("no output of explain is stored")
	}
	for _, file := range explained {
		id := strings.TrimSuffix(filepath.Base(file), ".json")
		expectSaid(t, id, succeed(t, env, "explain", id, "--offline", "--early-warnings", "--format", "json"))
	}
}

// freeParts matches what does not come from the stored files: wording, advised commands and the baseline.
var freeParts = regexp.MustCompile(`/(advice|message|usage/reason|commands?|builtin)(/|$)`)

// expectSaid checks that today's output has every value of the stored one.
func expectSaid(t *testing.T, name string, today outcome, freeKeys ...string) {
	t.Helper()
	said, err := os.ReadFile(filepath.Join("said", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	want, got := leavesOf(t, "", said), leavesOf(t, "", jsontext.Value(today.stdout))
	for _, path := range slices.Sorted(maps.Keys(want)) {
		key := path[strings.LastIndex(path, "/")+1:]
		isFree := slices.Contains(freeKeys, key) || freeParts.MatchString(path)
		if !isFree && got[path] != want[path] {
			t.Errorf("%s: %s is %s, and was %s", name, path, got[path], want[path])
		}
	}
}

// leavesOf flattens JSON to its plain values and the lengths of its lists, by path.
func leavesOf(t *testing.T, path string, value jsontext.Value) map[string]string {
	t.Helper()
	leaves, children := map[string]string{}, map[string]jsontext.Value{}
	var err error
	switch value.Kind() {
	case '{':
		err = json.Unmarshal(value, &children)
	case '[':
		var items []jsontext.Value
		err = json.Unmarshal(value, &items)
		for i, item := range items {
			children[nameInList(i, item)] = item
		}
		if !strings.HasSuffix(path, "database/sources") && path != "/sources" { // A later fscan may know more sources.
			leaves[path] = fmt.Sprint(len(items), " long")
		}
	default:
		err = value.Canonicalize()
		leaves[path] = string(value)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	for name, child := range children {
		maps.Copy(leaves, leavesOf(t, path+"/"+name, child))
	}
	return leaves
}

// nameInList names sources and findings, whose order is free, and numbers all else.
func nameInList(index int, item jsontext.Value) string {
	var named struct {
		Name     string `json:"name"`
		Advisory struct {
			ID string `json:"id"`
		} `json:"advisory"`
	}
	if json.Unmarshal(item, &named) == nil && named.Name+named.Advisory.ID != "" {
		return named.Name + named.Advisory.ID
	}
	return fmt.Sprint(index)
}
