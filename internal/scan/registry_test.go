package scan

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

func archiveWithShrinkwrap(t *testing.T, text string) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	headerErr := w.WriteHeader(&tar.Header{Name: "package/npm-shrinkwrap.json", Size: int64(len(text))})
	_, err := w.Write([]byte(text))
	if err = errors.Join(headerErr, err, w.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// reviewOutline gives a line to each flagged change and problem, and one to what was not verified.
func reviewOutline(r *facts.Report) (lines []string) {
	for _, c := range r.Changes {
		if len(c.Flags) > 0 {
			lines = append(lines, fmt.Sprint(c.Name, " ", c.Flags))
		}
	}
	for _, n := range r.Problems {
		lines = append(lines, string(n.Code)+" "+n.Message)
	}
	if count := r.Lockfiles[0].NotVerified; count > 0 {
		lines = append(lines, fmt.Sprint(count, " not verified"))
	}
	return lines
}

func TestTheRegistrysWord(t *testing.T) {
	type release = feedtest.Release
	now := time.Now()
	minutes, days, year := now.Add(-40*time.Minute), now.AddDate(0, 0, -10), now.AddDate(-1, 0, 0)
	script, listed := map[string]string{"postinstall": "node setup.js"}, map[string]string{"listed": "1.0.0"}
	attested := feedtest.Dist{Attestations: map[string]string{"url": "https://registry.example.com/attestations"}}
	releases := []release{
		{Name: "kit", Version: "1.0.0", Published: year, Dist: attested},
		{Name: "kit", Version: "1.1.0", Published: minutes, Scripts: script},
		{Name: "kit", Version: "1.2.0", Published: days, Dist: attested},
		{Name: "kit", Version: "1.3.0"},
		{Name: "native", Version: "1.0.0", Published: year, Scripts: script},
		{Name: "native", Version: "1.1.0", Published: year, Scripts: script},
		{Name: "@fastify/cors", Version: "11.4.0", Published: minutes},
		{Name: "@fastify/cors", Version: "11.4.1", Published: minutes},
		{Name: "hashed", Version: "1.0.0", Dist: feedtest.Dist{Integrity: "sha512-AAAA"}},
		{Name: "needy", Version: "1.0.0", Dependencies: listed},
		{Name: "needy", Version: "2.0.0", Dependencies: map[string]string{"harmless": "1.0.0"}},
		{Name: "bundler", Version: "1.0.0", Dependencies: listed, Bundles: []string{"listed"}},
		{Name: "wrapped", Version: "1.0.0", HasShrinkwrap: true,
			Archive: archiveWithShrinkwrap(t, `{"packages": {"": {}, "node_modules/listed": {"version": "1.0.0"}}}`)},
	}
	osv := feedtest.NewOSV(t, fmt.Appendf(nil, `{"id": "MAL-2026-1", "modified": %q, "summary": "Malicious code",
		"affected": [{"package": {"ecosystem": "npm", "name": "listed"}, "versions": ["1.0.0"]}]}`, now.UTC().Format(time.RFC3339)))
	app := func(packages ...string) files { return npmProject(".", packages...) }
	hashed := func(integrity string) files {
		project := app("hashed@1.0.0")
		project["package-lock.json"] = strings.Replace(project["package-lock.json"], `"version"`, `"integrity": "`+integrity+`", "version"`, 1)
		return project
	}
	minAge := files{".fscan.yaml": "min-age: 2w"}
	elsewhere := feedtest.NewRegistry(t)
	routed := files{".npmrc": "@fastify:registry=" + elsewhere.URL}
	const failed, mismatch = "registry-failed ", "registry-mismatch "

	for title, test := range map[string]struct {
		before, after files
		offline       bool
		fault         feedtest.Fault
		want          []string
		asksNothing   bool
	}{
		"a hijack":          {before: app("kit@1.0.0"), after: app("kit@1.1.0"), want: []string{"kit [fresh install-script provenance-lost]"}},
		"an ordinary step":  {before: app("kit@1.0.0", "native@1.0.0"), after: app("kit@1.2.0", "native@1.1.0")},
		"no date":           {before: app("kit@1.0.0"), after: app("kit@1.3.0")},
		"a new script":      {before: app(), after: app("native@1.0.0"), want: []string{"native [install-script]"}},
		"the ref's min-age": {before: join(app(), minAge), after: join(app("kit@1.2.0"), files{".fscan.yaml": "min-age: 0"}), want: []string{"kit [fresh]"}},
		"a fix":             {before: app(cors), after: app(fixedCors)},
		"past the fix":      {before: app(cors), after: app("@fastify/cors@11.4.1"), want: []string{"@fastify/cors [fresh]"}},
		"unpublished":       {before: app(), after: app("gone@1.0.0", "kit@9.0.0"), want: []string{"gone [unpublished]", "kit [unpublished]", "2 not verified"}},
		"the right hash":    {before: app(), after: hashed("sha512-AAAA")},
		"another hash":      {before: app(), after: hashed("sha512-BBBB"), want: []string{mismatch + "hashed@1.0.0 has another hash"}},
		"a hidden need":     {before: app(), after: app("needy@1.0.0"), want: []string{mismatch + "needy@1.0.0 needs listed"}},
		"a harmless need":   {before: app(), after: app("needy@2.0.0")},
		"a hidden bundle":   {before: app(), after: app("bundler@1.0.0"), want: []string{mismatch + "bundler@1.0.0 bundles listed"}},
		"a shrinkwrap":      {before: app(), after: app("wrapped@1.0.0"), want: []string{mismatch + "wrapped@1.0.0 shrinkwraps listed"}},
		"a private name":    {before: join(app(), routed), after: app(fixedCors), want: []string{"1 not verified"}, asksNothing: true},
		"no change":         {before: app("kit@1.1.0"), asksNothing: true},
		"offline":           {before: app(), after: app("kit@1.1.0"), offline: true, asksNothing: true, want: []string{"1 not verified"}},
		"429":               {before: app(), after: app("kit@1.1.0"), fault: feedtest.Faults()["rate limit"], want: []string{failed, "1 not verified"}},
		"nonsense":          {before: app(), after: app("kit@1.1.0"), fault: feedtest.Status(http.StatusOK, "{}"), want: []string{failed, "1 not verified"}},
	} {
		t.Run(title, func(t *testing.T) {
			registry := feedtest.NewRegistry(t, releases...)
			registry.Fail(test.fault, nil)
			dir := test.before.Write(t, t.TempDir())
			testenv.Commit(t, dir)
			env := osv.Env()
			env["FSCAN_REGISTRY_URL"] = registry.URL
			options := Options{
				Dir: test.after.Write(t, dir), Since: "HEAD", Getenv: env.Getenv,
				Database: filepath.Join(t.TempDir(), "test.db"), Offline: test.offline,
			}
			if test.offline {
				options.RequireSources = []string{"builtin"}
				options.MaxAge = -1
			}
			scanner, err := Open(t.Context(), options)
			if err != nil {
				t.Fatal(err)
			}
			defer scanner.Close()
			result, err := scanner.Scan(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			expectOutline(t, reviewOutline(result.Report), test.want)
			if sent := len(registry.Requests()); (sent == 0) != test.asksNothing || len(elsewhere.Requests()) > 0 {
				t.Errorf("the registry got %d requests, or the project's got some", sent)
			}
		})
	}
}
