package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/report"
)

// This file's matcher shares no code with the product: it takes packages from
// truth.tsv and walks the events of raw OSV records.

type naiveRecord struct {
	ID, Withdrawn string
	Affected      []naiveAffected
}

type naiveAffected struct {
	Package  struct{ Ecosystem, Name string }
	Versions []string
	Ranges   []naiveRange
	Specific struct {
		LastKnown string `json:"last_known_affected_version_range"`
	} `json:"database_specific"`
}

type naiveRange struct {
	Type   string
	Events []map[string]string
}

func naiveCompare(a, b string) int {
	split := func(v string) (release, prerelease []string) {
		v, _, _ = strings.Cut(v, "+")
		v, pre, _ := strings.Cut(v, "-")
		return append(strings.Split(v, "."), "0", "0")[:3], strings.FieldsFunc(pre, func(r rune) bool { return r == '.' })
	}
	identifiers := func(x, y string) int {
		m, errM := strconv.Atoi(x)
		n, errN := strconv.Atoi(y)
		switch {
		case errM == nil && errN == nil:
			return cmp.Compare(m, n)
		case errM == nil:
			return -1
		case errN == nil:
			return 1
		}
		return strings.Compare(x, y)
	}
	releaseA, preA := split(a)
	releaseB, preB := split(b)
	if c := slices.CompareFunc(releaseA, releaseB, identifiers); c != 0 || len(preA) == 0 || len(preB) == 0 {
		return cmp.Or(c, cmp.Compare(len(preB), len(preA)))
	}
	return slices.CompareFunc(preA, preB, identifiers)
}

func (a naiveAffected) contains(version string) bool {
	if slices.ContainsFunc(a.Versions, func(v string) bool { return naiveCompare(v, version) == 0 }) {
		return true
	}
	for _, r := range a.Ranges {
		affected, closed := false, false
		for _, event := range r.Events {
			switch {
			case r.Type == "GIT":
			case event["introduced"] != "":
				affected = affected || event["introduced"] == "0" || naiveCompare(version, event["introduced"]) >= 0
			case event["fixed"] != "":
				closed, affected = true, affected && naiveCompare(version, event["fixed"]) < 0
			case event["last_affected"] != "":
				closed, affected = true, affected && naiveCompare(version, event["last_affected"]) <= 0
			}
		}
		if operator, bound, known := strings.Cut(a.Specific.LastKnown, " "); known && !closed {
			c := naiveCompare(version, bound)
			affected = affected && (c < 0 || c == 0 && operator == "<=")
		}
		if affected {
			return true
		}
	}
	return false
}

// naiveAdvisories returns what affects each package name, by advisory id.
func naiveAdvisories(t *testing.T, records [][]byte) map[string]map[string][]naiveAffected {
	byName := map[string]map[string][]naiveAffected{}
	add := func(id string, a naiveAffected) {
		if byName[a.Package.Name] == nil {
			byName[a.Package.Name] = map[string][]naiveAffected{}
		}
		byName[a.Package.Name][id] = append(byName[a.Package.Name][id], a)
	}
	reviewed := map[string]bool{}
	for _, data := range records {
		var record naiveRecord
		if err := json.Unmarshal(data, &record); err != nil {
			t.Fatal(err)
		}
		for _, a := range record.Affected {
			reviewed[record.ID+a.Package.Name] = true
			if a.Package.Ecosystem == "npm" && record.Withdrawn == "" {
				add(record.ID, a)
			}
		}
	}
	// The baseline is always in use, where OSV has no record of the same advisory.
	facts, err := os.ReadFile(filepath.Join(testenv.Root(t), "internal", "db", "baseline", "baseline.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(facts)) {
		if row := strings.Split(line, "\t"); len(row) > 5 && row[0] != "id" && !reviewed[row[0]+row[2]] {
			a := naiveAffected{Ranges: []naiveRange{{Events: []map[string]string{{"introduced": row[3]}, {"fixed": row[4]}, {"last_affected": row[5]}}}}}
			a.Package.Name = row[2]
			add(row[0], a)
		}
	}
	return byName
}

func TestFindingsEqualThoseOfANaiveMatcher(t *testing.T) {
	t.Run("fixtures", func(t *testing.T) {
		projects := filepath.Join(testenv.Root(t), "lockfile", "testdata", "cases", "*", "truth.tsv")
		compareWithNaive(t, recordsAround(t, projects), projects, 100)
	})
	t.Run("corpus", func(t *testing.T) {
		records := feedtest.ReadFolder(t, testenv.Shared(t, "advisories", "osv"))
		compareWithNaive(t, records, testenv.Shared(t, "lockfiles/real/*/truth.tsv"), 500)
	})
}

// recordsAround invents advisories whose ranges start and end at the projects' own versions.
func recordsAround(t *testing.T, projects string) [][]byte {
	releases := map[[2]string]string{}
	files, _ := filepath.Glob(projects)
	for _, file := range files {
		maps.Copy(releases, readTruth(t, filepath.Dir(file)))
	}
	var records [][]byte
	for _, p := range slices.SortedFunc(maps.Keys(releases), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		for _, events := range []string{
			`{"introduced": "0"}, {"fixed": %q}`, `{"introduced": "0"}, {"last_affected": %q}`, `{"introduced": %q}`,
		} {
			records = append(records, fmt.Appendf(nil, `{"id": "GHSA-fxfx-fxfx-%04d", "modified": "2026-12-01T00:00:00Z", "affected": [
				{"package": {"ecosystem": "npm", "name": %q}, "ranges": [{"type": "SEMVER", "events": [%s]}]}]}`,
				len(records), p[0], fmt.Sprintf(events, p[1])))
		}
	}
	return records
}

func compareWithNaive(t *testing.T, records [][]byte, projects string, fewestFindings int) {
	env := feedtest.NewOSV(t, records...).Env()
	env["FSCAN_DB"] = filepath.Join(t.TempDir(), "test.db")
	if o := runFscan(t, env, "db", "sync", "--source", "osv"); o.code != exitOK {
		t.Fatal(o.stderr)
	}
	byName, total := naiveAdvisories(t, records), 0
	forEachMatch(t, projects, 20, func(t *testing.T, dir string) {
		want, locked := map[string]bool{}, readTruth(t, dir)
		for p := range locked {
			for id, affected := range byName[p[0]] {
				if slices.ContainsFunc(affected, func(a naiveAffected) bool { return a.contains(p[1]) }) {
					want[p[0]+"@"+p[1]+" "+id] = true
				}
			}
		}
		total += len(want)
		got := map[string]bool{}
		for _, f := range decodeOutput[report.Report](t, runFscan(t, env, "--offline", "--format", "json", dir)).Findings {
			// The truth is that of the lockfile, which seldom holds the pinned manager.
			if _, isLocked := locked[[2]string{f.Package.Name, f.Package.Version}]; f.Package.Pin == "" || isLocked {
				got[f.Package.Name+"@"+f.Package.Version+" "+f.Advisory.ID] = true
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v\nwant %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
	})
	if t.Logf("%d findings compared", total); total < fewestFindings {
		t.Error("too few findings for the comparison to mean anything")
	}
}
