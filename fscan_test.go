package fscan_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/report"
)

// demoOptions scans the demo with a new database, whose sources are on loopback.
func demoOptions(t *testing.T, env feedtest.Env) fscan.Options {
	return fscan.Options{Paths: []string{"testdata/demo"}, Database: filepath.Join(t.TempDir(), "test.db"), Getenv: env.Getenv}
}

func TestCancellingStopsTheWork(t *testing.T) {
	for name, work := range map[string]func(context.Context, fscan.Options) error{
		"Scan": func(ctx context.Context, options fscan.Options) error { _, err := fscan.Scan(ctx, options); return err },
		"Sync": func(ctx context.Context, options fscan.Options) error { _, err := fscan.Sync(ctx, options); return err },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		neverAnswers := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		env := feedtest.LoopbackEnv(t)
		env["FSCAN_OSV_URL"] = neverAnswers.URL
		if err := work(ctx, demoOptions(t, env)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled in its download, gives %v", name, err)
		}
		neverAnswers.Close()
		if _, err := fscan.Scan(ctx, fscan.Options{Database: "builtin"}); !errors.Is(err, context.Canceled) {
			t.Errorf("a scan that was cancelled beforehand gives %v", err)
		}
	}
}

func TestScanHasTheCommandsSafetyRules(t *testing.T) {
	record := feedtest.OSVRecord("GHSA-2222-2222-2222", "other", "1.0.1", time.Now())
	options := demoOptions(t, feedtest.NewOSV(t, record).Env())
	expectProblems := func(when string, want ...string) {
		t.Helper()
		offline := options
		offline.Offline = true
		r, err := fscan.Scan(t.Context(), offline)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(r.Problems, want, func(n report.Notice, code string) bool { return string(n.Code) == code }) {
			t.Errorf("%s: the problems are %v, want %v", when, r.Problems, want)
		}
	}
	expectProblems("before a sync", "missing-source")

	collector := debug.SetGCPercent(77)
	if _, err := fscan.Sync(t.Context(), options, "osv"); err != nil {
		t.Fatal(err)
	}
	if percent := debug.SetGCPercent(collector); percent != 77 {
		t.Errorf("the sync left the caller's collector at %d%%", percent)
	}
	expectProblems("after it")
	options.Now = func() time.Time { return time.Now().AddDate(0, 0, 8) }
	expectProblems("eight days later", "stale-source")
	options.MaxAge = -1
	expectProblems("with no limit on age")
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]fscan.Options{
		"--fail-on cannot be":        {FailOn: "severe"},
		"--omit cannot be":           {Omit: "optional"},
		"--early-warnings cannot be": {EarlyWarnings: "yes"},
		"there is no source":         {RequireSources: []string{"npm"}},
		"not a valid glob":           {Exclude: []string{"[a"}},
	} {
		options.Paths, options.Database = []string{"testdata/demo"}, "builtin"
		if _, err := fscan.Scan(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
