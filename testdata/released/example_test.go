package fscan_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/fscan-dev/fscan"
)

func ExampleScan() {
	// Without Database, a scan keeps the user's own database fresh and uses that.
	r, err := fscan.Scan(context.Background(), fscan.Options{Paths: []string{"testdata/demo"}, Database: "builtin"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range r.Findings {
		if f.Package.Name == "@fastify/cors" {
			fmt.Println(f.Package.Name, f.Package.Version, "→", f.UpgradeTo)
		}
	}
	fmt.Println("passes:", r.Complete && r.Blocking() == 0)
	// Output:
	// @fastify/cors 11.3.1 → 11.4.0
	// passes: false
}

func ExampleSync() {
	// This mirror of CISA's catalogue stands in for the real service.
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"count": 1, "vulnerabilities": [{"cveID": "CVE-2026-120215"}]}`)
	}))
	defer mirror.Close()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	synced, err := fscan.Sync(context.Background(), fscan.Options{
		Database: filepath.Join(dir, "advisories.db"),
		Getenv:   func(name string) string { return map[string]string{"FSCAN_KEV_URL": mirror.URL}[name] },
	}, "kev")
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range synced {
		fmt.Println(s.Source, s.Count, s.Complete)
	}
	// Output: kev 1 true
}
