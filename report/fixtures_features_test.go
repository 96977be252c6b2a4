package report

import (
	"fmt"
	"strings"
	"time"
)

// richFixture adds to fullFixture a change, usage evidence, a narrowed selection, a
// VEX statement and warnings about fixtures.
func richFixture() *Report {
	r := fullFixture()
	r.Selection = Selection{Workspaces: []string{"@acme/edge"}, Exclude: []string{"legacy/**"}, Only: []string{"malware", "CVE-2026-1001"}}
	r.Findings = append(r.Findings, usageFindings()...)
	r.Upgrades = append(r.Upgrades, Upgrade{Lockfile: "package-lock.json", Name: "cors-kit", From: "11.3.1", To: "11.4.0",
		Command: "npm update cors-kit"})
	r.Ignored[0].State, r.Ignored[0].Justification = "not_affected", "vulnerable_code_not_in_execute_path"
	r.Changes = []Change{
		{Name: "fetcher", From: []string{"1.14.0"}, To: []string{"1.14.1"}, Direct: true, Via: []string{"fetcher"}},
		{Name: "old-redirects", From: []string{"1.0.0"}, Via: []string{"fetcher"}},
		{Name: "mirrored", From: []string{"2.0.0"}, To: []string{"1.9.0"}, Via: []string{"other"},
			Flags: []ChangeFlag{NewHost, Downgrade}, Host: "registry.example.com"},
		{Name: "plain-crypto", To: []string{"4.2.1"}, Via: []string{"bundler", "fetcher"}, Flags: []ChangeFlag{InstallScript}},
	}
	for i := range r.Changes {
		r.Changes[i].Lockfile, r.Changes[i].Line = "package-lock.json", 100*i
	}
	r.Cleared = []Finding{madeUpFinding("old-redirects", "1.0.0", "GHSA-qqqq-rrrr-vvvv", "high", "Headers leak on a redirect", "1.0.1")}
	for i := range 6 {
		r.Warnings = append(r.Warnings, Notice{
			Code: "no-lockfile", Path: fmt.Sprintf("test/fixtures/%d/package.json", i), Exclude: "test/fixtures",
			Message: "no lockfile covers it; run `npm install`, then scan again",
		})
	}
	return r
}

// usageFindings has a low flaw in use, a critical one that is not, and a high one of unknown use.
func usageFindings() []Finding {
	inUse := madeUpFinding("cors-kit", "11.3.1", "GHSA-used-0000-0000", "low", "One preflight request crashes the process", "11.4.0")
	inUse.Usage = &Usage{
		Status: InUse, Trigger: "It is registered with hook: 'onSend'.", Workaround: "Pick another hook.",
		Evidence: []Evidence{{Path: "src/plugins/cors.ts", Line: 20, Detail: "sets hook: 'onSend'"}, {Path: "src/app.ts", Line: 3}},
	}
	notInUse := madeUpFinding("timeouts", "5.0.0", "GHSA-idle-0000-0000", "critical", "A timeout runs the handler twice", "5.0.1")
	notInUse.Usage = &Usage{Status: NotInUse, Reason: "No server sets handlerTimeout.", Evidence: []Evidence{{Path: "src/app.ts", Line: 7}}}
	unknown := madeUpFinding("statics", "7.0.0", "GHSA-open-0000-0000", "high", "Listings show hidden files", "7.0.1")
	unknown.Usage = &Usage{
		Status: UsageUnknown, Trigger: "list is on.", Reason: "The options come from the environment.",
		Evidence: []Evidence{{Path: "src/static.ts", Line: 9}},
	}
	unknown.Package.Direct, unknown.Via = false, []string{"cors-kit"}
	return []Finding{notInUse, unknown, inUse}
}

// largeChangeFixture spreads changes over 100 direct dependencies, and flags every 50th.
func largeChangeFixture(changes int) *Report {
	r := cleanFixture()
	r.Policy.Since = "origin/main"
	for i := range changes {
		c := Change{Lockfile: "package-lock.json", Name: fmt.Sprintf("@acme/package-%d", i), Line: i + 1, Direct: i < 100}
		c.From, c.To, c.Via = []string{"1.0.0"}, []string{"1.1.0"}, []string{fmt.Sprintf("@acme/package-%d", i%100)}
		switch {
		case i%50 == 49:
			c.From, c.Flags = nil, []ChangeFlag{InstallScript}
		case i%7 == 6:
			c.To = nil
		}
		r.Changes = append(r.Changes, c)
	}
	r.Cleared = largeFixture(40).Findings
	return r
}

// fleetFixture is the history of 50 repositories. Three had malware, one of them
// still has it, and a fifty-first could not be read.
func fleetFixture() *Report {
	r := cleanFixture()
	r.Selection, r.Lockfiles = Selection{History: true, Only: []string{"malware"}}, nil
	added := time.Date(2026, 3, 31, 1, 57, 29, 0, time.UTC)
	for i := range 50 {
		lockfile := fmt.Sprintf("repo-%02d/package-lock.json", i)
		r.Lockfiles = append(r.Lockfiles, Lockfile{Path: lockfile, Format: "npm", Packages: 500})
		if i%15 != 14 {
			continue
		}
		f := madeUpFinding("fetcher", "1.14.1", "MAL-2026-7", "critical", "Malicious code in fetcher", "")
		f.Lockfile, f.Advisory.Malware = lockfile, true
		f.Periods = []Period{{AddedIn: strings.Repeat("a", 40), AddedAt: added}}
		if i == 44 {
			f.Refs = []string{"main", "v2.0.0"}
		} else {
			f.Periods[0].RemovedIn, f.Periods[0].RemovedAt = strings.Repeat("b", 40), added.AddDate(0, 0, 9)
		}
		r.Findings = append(r.Findings, f)
	}
	r.Complete, r.Problems = false, []Notice{{Code: "unreadable-lockfile", Path: "broken/yarn.lock", Message: "unresolved merge conflict"}}
	return r
}
