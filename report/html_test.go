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
	if findings, upgrades := strings.Count(out, `<li class="finding"`), strings.Count(out, `href="#package-`); findings != 500 || upgrades != 108 {
		t.Errorf("%d findings and %d upgrades", findings, upgrades)
	}
}

// TestHTMLInChromium runs testdata/page.test.cjs. With FSCAN_SCREENSHOTS set to
// a folder, it leaves pictures of the pages there.
func TestHTMLInChromium(t *testing.T) {
	node, chromium := testenv.Tool(t, "node"), testenv.Tool(t, "chromium")
	playwright, err := filepath.EvalSymlinks(testenv.Tool(t, "playwright-core"))
	if err != nil {
		t.Fatal(err)
	}
	pages := t.TempDir()
	for name, r := range map[string]*Report{
		"clean": cleanFixture(), "five": fullFixture(), "many": largeFixture(500),
		"hostile": hostileFixture(strings.Join(hostileTexts, " "), "javascript:document.title='pwned'"),
	} {
		if err := os.WriteFile(filepath.Join(pages, name+".html"), []byte(rendered(t, r, HTML, fixtureOptions)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(node, filepath.Join("testdata", "page.test.cjs"))
	command.Env = append(os.Environ(), "NODE_PATH="+filepath.Dir(filepath.Dir(playwright)), "CHROMIUM="+chromium, "PAGES="+pages)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
