package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestHTMLHoldsEveryFinding(t *testing.T) {
	out := rendered(t, largeFixture(500), HTML, fixtureOptions)
	if findings, cards := strings.Count(out, `<li class="finding"`), strings.Count(out, `<details class="package`); findings != 500 || cards != 125 {
		t.Errorf("%d findings and %d cards", findings, cards)
	}
}

func TestHTMLKeepsHostileTextInEverySection(t *testing.T) {
	checkInert(t, HTML, rendered(t, hostilePage(), HTML, fixtureOptions))
}

func TestHTMLClaimsOnlyWhatTheDataShows(t *testing.T) {
	synced := func(name string) Source { return Source{Name: name, UpdatedAt: fixtureOptions.Now} }
	for _, c := range []struct {
		sources    []Source
		only       []string
		want, lack string
	}{
		{[]Source{synced("osv"), synced("kev")}, nil, "0 malware or exploited", "never synced"},
		{[]Source{synced("osv"), {Name: "kev"}}, nil, "0 malware Exploitation is unknown", "or exploited"},
		{[]Source{synced("osv")}, nil, "0 malware Exploitation is unknown", "or exploited"},
		{[]Source{synced("builtin"), synced("kev")}, nil, "0 exploited Malware is unknown", "0 malware"},
		{[]Source{synced("builtin")}, nil, "? Malware and exploitation are unknown", "0 malware"},
		{[]Source{synced("osv"), synced("kev")}, []string{"CVE-2026-10001"}, "? The scan did not look for all", "0 malware"},
	} {
		r := largeFixture(4)
		r.Database.Sources, r.Selection.Only = c.sources, c.only
		out := withoutInlineCode(rendered(t, r, HTML, fixtureOptions))
		if text := parsePage(t, out).text; !strings.Contains(text, c.want) || strings.Contains(text, c.lack) {
			t.Errorf("with %v, want %q and no %q in:\n%s", c.sources, c.want, c.lack, text)
		}
	}
}

// With FSCAN_SCREENSHOTS set to a folder, this leaves pictures of the pages there.
func TestHTMLInChromium(t *testing.T) {
	runInBrowser(t, "page.test.cjs", "CHROMIUM="+testenv.Tool(t, "chromium"))
}

func TestHTMLPrints(t *testing.T) {
	runInBrowser(t, "print.test.cjs",
		"CHROMIUM="+testenv.Tool(t, "chromium"), "FIREFOX="+testenv.Tool(t, "system-firefox"), "PDFTOTEXT="+testenv.Tool(t, "pdftotext"))
}

// runInBrowser writes htmlPages to a folder, and runs a test of testdata on them.
func runInBrowser(t *testing.T, script string, environment ...string) {
	node := testenv.Tool(t, "node")
	playwright, err := filepath.EvalSymlinks(testenv.Tool(t, "playwright-core"))
	if err != nil {
		t.Fatal(err)
	}
	pages := t.TempDir()
	for name, r := range htmlPages() {
		if err := os.WriteFile(filepath.Join(pages, name+".html"), []byte(rendered(t, r, HTML, fixtureOptions)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(node, filepath.Join("testdata", script))
	command.Env = append(os.Environ(), "NODE_PATH="+filepath.Dir(filepath.Dir(playwright)), "PAGES="+pages)
	command.Env = append(command.Env, environment...)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
