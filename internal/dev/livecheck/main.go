// Livecheck tries a build of fscan on the advisory services that its environment names,
// which by default are the real ones:
//
//	GITHUB_TOKEN=… go run ./internal/dev/livecheck ./fscan
//
// It syncs each source, and scans a project with known findings from the database and
// with --online. It prints a Markdown list, and fails with the names of the sources at fault.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

// api is the name under which --online's service fails.
const api = "osv-api"

const project = `{"name": "live-check", "lockfileVersion": 3, "packages": {
"": {"dependencies": {"@fastify/cors": "9.0.1", "jquery": "3.4.1", "lodash": "4.17.20"}},
"node_modules/@fastify/cors": {"version": "9.0.1"},
"node_modules/jquery": {"version": "3.4.1"},
"node_modules/lodash": {"version": "4.17.20"}}}`

// A fact is something that one source has long said about a finding in the project.
type fact struct {
	source, id string
	holds      func(report.Advisory) bool
}

func knownFacts() []fact {
	const lodash, jquery, cors = "GHSA-35jh-r3h4-6jhm", "GHSA-jpcq-cgw6-v4j6", "GHSA-8c3j-mm64-257c"
	from := func(source, id string) fact {
		return fact{source, id, func(a report.Advisory) bool { return slices.Contains(a.Sources, source) }}
	}
	return []fact{
		from(record.OSV, lodash), from(record.OSV, jquery), from(record.CVE, cors), from(record.GitHub, cors),
		{record.KEV, jquery, func(a report.Advisory) bool { return a.Exploited }},
		{record.EPSS, jquery, func(a report.Advisory) bool { return a.EPSS > 0 }},
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: livecheck FSCAN")
	}
	if err := run(os.Args[1], os.Environ(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// check is one run. faults holds the first fault of each source.
type check struct {
	fscan, dir string
	env        []string
	faults     map[string]string
}

func run(fscan string, env []string, out io.Writer) error {
	dir, err := os.MkdirTemp("", "fscan-live-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "package-lock.json"), []byte(project), 0o666); err != nil {
		return err
	}
	c := &check{fscan: fscan, dir: dir, env: env, faults: map[string]string{}}
	// osv goes twice: for the export, and for its list of changes.
	for _, source := range append([]string{record.OSV}, feeds.Names()...) {
		if _, err := c.run("synced.db", "db", "sync", "--source", source); err != nil {
			c.fail(source, err.Error())
		}
	}
	c.checkSyncedScan()
	c.checkOnlineScan()

	var failed []string
	for _, source := range append(feeds.Names(), api) {
		fmt.Fprintf(out, "- %s: %s\n", source, plaintext.Line(cmp.Or(c.faults[source], "ok")))
		if c.faults[source] != "" {
			failed = append(failed, source)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
}

func (c *check) fail(source, fault string) { c.faults[source] = cmp.Or(c.faults[source], fault) }

func (c *check) run(database string, args ...string) ([]byte, error) {
	command := exec.Command(c.fscan, append(args, "--db", filepath.Join(c.dir, database))...)
	command.Env = c.env
	stdout, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	return stdout, err
}

// scan blames source if there is no report, or one that is not complete.
func (c *check) scan(source, database string, args ...string) (r report.Report) {
	stdout, err := c.run(database, append(args, c.dir, "--format", "json")...)
	if json.Unmarshal(stdout, &r) != nil {
		c.fail(source, fmt.Sprintf("the scan gave no report: %v", err))
	}
	for _, notice := range slices.Concat(r.Problems, r.Warnings) {
		if notice.Code == facts.FrozenSource || slices.Contains(r.Problems, notice) && notice.Code != facts.UnreadableRange {
			c.fail(source, notice.Message)
		}
	}
	return r
}

func (c *check) checkSyncedScan() {
	r := c.scan(record.OSV, "synced.db", "--refresh", "--early-warnings")
	for _, source := range r.Database.Sources {
		if source.Error != "" || source.Advisories == 0 {
			c.fail(source.Name, cmp.Or(source.Error, "it has no records"))
		}
	}
	for _, f := range knownFacts() {
		// Rows about a CVE can show only on a finding from osv.
		if !f.isIn(r) && (!record.Enriches(f.source) || c.faults[record.OSV] == "") {
			c.fail(f.source, "the scan lacks what it says about "+f.id)
		}
	}
}

func (c *check) checkOnlineScan() {
	r := c.scan(api, "empty.db", "--online")
	for _, f := range knownFacts() {
		if f.source == record.OSV && !f.isIn(r) {
			c.fail(api, "the scan lacks "+f.id)
		}
	}
}

func (f fact) isIn(r report.Report) bool {
	return slices.ContainsFunc(r.Findings, func(found report.Finding) bool { return found.Advisory.ID == f.id && f.holds(found.Advisory) })
}
