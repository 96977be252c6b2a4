package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/report"
)

// TestTheAxiosIncident replays a real project's nine days with the hijacked axios, against a real vendor's list.
func TestTheAxiosIncident(t *testing.T) {
	testenv.Tool(t, "git")
	dir, database := t.TempDir(), filepath.Join(t.TempDir(), "advisories.db")
	var commits []string
	var dates []time.Time
	for _, c := range [][2]string{{"before", "2026-03-01T10:00:00Z"}, {"during", "2026-03-31T01:57:29Z"}, {"before", "2026-04-09T08:00:00Z"}} {
		content, err := os.ReadFile(testenv.Shared(t, "third-party", "axios-incident", c[0], "package-lock.json"))
		if err != nil {
			t.Fatal(err)
		}
		t.Setenv("GIT_COMMITTER_DATE", c[1])
		testenv.Commit(t, testenv.Files{"package-lock.json": string(content)}.Write(t, dir))
		date, _ := time.Parse(time.RFC3339, c[1])
		commits, dates = append(commits, testenv.Git(t, dir, "rev-parse", "HEAD")), append(dates, date)
	}
	run := func(args ...string) []byte {
		command := exec.Command(testenv.Binary(t), append(args, "--offline", "--db", database)...)
		command.Env = append(feedtest.LoopbackEnv(t).List(), "PATH="+os.Getenv("PATH"))
		command.Stderr = t.Output()
		out, _ := command.Output() // The reports are checked below.
		return out
	}
	scan := func(args ...string) (r report.Report) {
		if err := json.Unmarshal(run(append(args, dir, "--format", "json")...), &r); err != nil {
			t.Fatal(err)
		}
		return r
	}
	run("db", "import", "--malware", testenv.Shared(t, "third-party", "compromised-packages.txt"))

	if r := scan("--only", "malware"); len(r.Findings) > 0 {
		t.Errorf("today's lockfile has %v", r.Findings)
	}
	var found []string
	want := []report.Period{{AddedIn: commits[1], AddedAt: dates[1], RemovedIn: commits[2], RemovedAt: dates[2]}}
	for _, f := range scan("--history").Findings {
		found = append(found, f.Package.Name+"@"+f.Package.Version)
		if !slices.Equal(f.Periods, want) || f.Refs == nil || len(f.Refs) > 0 {
			t.Errorf("%s has the periods %v and the refs %v", f.Package.Name, f.Periods, f.Refs)
		}
	}
	if !slices.Equal(found, []string{"axios@1.14.1", "plain-crypto-js@4.2.1"}) {
		t.Errorf("the history has %v", found)
	}
}
