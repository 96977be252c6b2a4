package report_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/fscan-dev/fscan/report"
)

// A saved JSON report can be read back, and written in another format.
func ExampleReport_Write() {
	const saved = `{
	  "schemaVersion": 1, "complete": true,
	  "database": {"sources": [{"name": "osv", "updatedAt": "2026-12-25T06:00:00Z"}]},
	  "lockfiles": [{"path": "package-lock.json", "format": "npm", "packages": 112}],
	  "findings": [{
	    "lockfile": "package-lock.json", "line": 42, "blocking": true,
	    "package": {"name": "fx-leaf", "version": "1.0.0", "scope": "prod"},
	    "advisory": {"id": "EXAMPLE-1", "severity": "high", "summary": "A flaw"},
	    "paths": [["app", "fx-leaf@1.0.0"]]
	  }]
	}`
	var r report.Report
	if err := json.Unmarshal([]byte(saved), &r); err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Blocking(), "blocking")
	if err := r.Write(os.Stdout, report.Console, report.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1 blocking
	// Findings
	//
	//   fx-leaf 1.0.0 (no fix known) · production, package-lock.json:42
	//     via app > fx-leaf@1.0.0
	//     high     A flaw
	//              EXAMPLE-1
	//
	// Failed: 1 finding (1 high) in 1 of 112 packages.
	// Advisories: osv of 2026-12-25.
}
