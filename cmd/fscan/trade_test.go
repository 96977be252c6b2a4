package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestEveryFormatNamesWhatATradeBrings(t *testing.T) {
	record := func(id, severity, events string) []byte {
		return fmt.Appendf(nil, `{"id": %q, "modified": "2026-01-01T00:00:00Z", "database_specific": {"severity": %q},
			"affected": [{"package": {"ecosystem": "npm", "name": "leaf"}, "ranges": [{"type": "SEMVER", "events": [%s]}]}]}`, id, severity, events)
	}
	const fixed = `{"introduced": "0"}, {"fixed": "1.2.0"}`
	export := feedtest.FullExport(t,
		record("FX-1", "HIGH", fixed), record("FX-2", "LOW", fixed), record("PRICE-1", "LOW", `{"introduced": "1.1.0"}`))
	dir := testenv.Files{"all.zip": string(export)}.Write(t, t.TempDir())
	env, database := feedtest.LoopbackEnv(t), filepath.Join(dir, "trade.db")
	if o := runFscan(t, env, "db", "import", "--db", database, filepath.Join(dir, "all.zip")); o.code != 0 {
		t.Fatal(o.stderr)
	}
	for _, format := range []string{"console", "json", "markdown", "html", "sarif", "gitlab", "github", "cyclonedx"} {
		o := runFscan(t, env, "--db", database, "--offline", "--max-age", "0", "--format", format, "leaf@1.0.0")
		if o.code != 1 || !strings.Contains(o.stdout, "a trade") || !strings.Contains(o.stdout, "PRICE") {
			t.Errorf("%s exits with %d:\n%s%s", format, o.code, o.stdout, o.stderr)
		}
	}
}
