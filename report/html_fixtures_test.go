package report

import (
	"fmt"
	"strings"
	"time"
)

// htmlPages names the reports that the browser tests open.
func htmlPages() map[string]*Report {
	return map[string]*Report{
		"clean": narrowedPage(), "five": fullFixture(), "many": largeFixture(500), "forty": largeFixture(40),
		"usage": usagePage(), "review": reviewPage(0), "big-review": reviewPage(1997),
		"history": historyPage(), "fifty": fiftyPage(), "problems": problemsPage(), "hostile": hostilePage(),
		"aliases": aliasesPage(), "wide-review": wideReviewPage(), "majors": majorsPage(), "shallow": shallowPage(),
		"relapses": relapsesPage(), "last-affected": lastAffectedFixture(),
	}
}

func narrowedPage() *Report {
	r := cleanFixture()
	r.Lockfiles[0].Project = "shop"
	r.Selection = Selection{Workspaces: []string{"@acme/edge"}, Exclude: []string{"examples/**"}}
	return r
}

func malwareFinding(name, version string) Finding {
	f := madeUpFinding(name, version, "MAL-2026-7", "critical", "Malicious code in "+name, "")
	f.Advisory.Malware = true
	f.Advice = "Isolate every machine that installed it, then remove it and rotate the secrets."
	return f
}

// usagePage has nine findings: two in use, two not, and five of unknown use. Two
// are in express, and two more are reached through it.
func usagePage() *Report {
	r := cleanFixture()
	r.Lockfiles[0].Project = "shop"
	r.Lockfiles[0].Components = []Component{{Package: Package{Name: "cache"}, Source: "registry"}}
	unknown := &Usage{Status: UsageUnknown, Reason: "No rule describes this advisory"}
	add := func(f Finding, usage *Usage, via ...string) *Finding {
		f.Usage, f.Via = usage, via
		if len(via) > 0 {
			f.Package.Direct, f.Paths = false, [][]string{{"shop", via[0] + "@4.17.1", f.Package.NameAtVersion()}}
		}
		r.Findings = append(r.Findings, f)
		return &r.Findings[len(r.Findings)-1]
	}
	upgrade := func(name, from, to string, commands ...string) {
		r.Upgrades = append(r.Upgrades, Upgrade{
			Lockfile: "package-lock.json", Name: name, From: from, To: to, Command: strings.Join(commands, " && "), Commands: commands,
		})
	}

	add(madeUpFinding("express", "4.17.1", "CVE-2026-1001", "medium", "Open redirect", "4.20.0"), &Usage{
		Status: InUse, Trigger: "res.redirect is given a request's value.", Workaround: "Check the address first.",
		Evidence: []Evidence{{Path: "src/routes/login.ts", Line: 20, Detail: "calls res.redirect"}},
	})
	add(madeUpFinding("express", "4.17.1", "CVE-2026-10012", "low", "Script in a redirect's body", "4.20.0"), &Usage{
		Status: NotInUse, Reason: "No call passes the option", Evidence: []Evidence{{Path: "src/app.ts", Line: 3, Detail: "imports express"}},
	})
	upgrade("express", "4.17.1", "4.20.0", "npm install express@4.20.0", "npm update express")
	add(madeUpFinding("qs", "6.7.0", "GHSA-qs00", "high", "Prototype pollution", "6.7.3"), unknown, "express")
	upgrade("qs", "6.7.0", "6.7.3", "npm update qs")
	add(madeUpFinding("bundled-glob", "1.0.0", "GHSA-glob", "high", "Regular Expression denial of service", "1.0.1"), unknown, "express")
	upgrade("bundled-glob", "1.0.0", "1.0.1")
	unscoped := add(madeUpFinding("semver", "5.7.1", "GHSA-semv", "high", "Regular Expression in a cached range", "5.7.2"), unknown)
	unscoped.Package.Scope = "unknown"
	upgrade("semver", "5.7.1", "5.7.2", "npm update semver")

	blocked := add(madeUpFinding("express-jwt", "1.0.0", "GHSA-jwt0", "low", "Audience is not checked", "1.1.0"), unknown)
	blocked.UpgradeTo, blocked.Obstacle = "", &Obstacle{Version: "1.1.0", Advisory: "GHSA-worse", Severity: "critical"}
	add(malwareFinding("lint-helper", "2.0.0"), unknown).Package.Scope = "dev"
	add(madeUpFinding("@acme/cors", "11.3.1", "GHSA-cors", "low", "One preflight request crashes the process", "11.4.0"), &Usage{
		Status: InUse, Trigger: "@acme/cors is registered with hook: 'onSend'.", Workaround: "Until you upgrade, pick another hook.",
		Evidence: []Evidence{{Path: "src/plugins/cors.ts", Line: 20, Detail: "sets hook: 'onSend'"}},
	})
	upgrade("@acme/cors", "11.3.1", "11.4.0", "npm install @acme/cors@11.4.0")
	add(madeUpFinding("@acme/static", "7.0.0", "GHSA-stat", "critical", "Listing shows hidden files", "7.0.1"), &Usage{
		Status: NotInUse, Trigger: "list is set.", Reason: "No use sets list", Evidence: []Evidence{{Path: "src/app.ts", Line: 9, Detail: "registers it"}},
	})
	upgrade("@acme/static", "7.0.0", "7.0.1", "npm update @acme/static")
	return r
}

// reviewPage is a hijacked upgrade that brings a package with an install script,
// among as many ordinary changes as asked for. One in 200 of those is flagged too.
func reviewPage(ordinary int) *Report {
	r := cleanFixture()
	r.Lockfiles[0].Project, r.Policy.Since = "shop", "origin/main"
	change := func(name, from, to, via string, flags ...ChangeFlag) {
		r.Changes = append(r.Changes, Change{
			Lockfile: "package-lock.json", Name: name, From: strings.Fields(from), To: strings.Fields(to),
			Line: 40, Direct: name == via, Scope: "prod", Via: []string{via}, Flags: flags,
		})
	}
	for i := range ordinary {
		var flags []ChangeFlag
		if i%200 == 199 {
			flags = append(flags, HashWeakened)
		}
		change(fmt.Sprint("package-", i), "1.0.0", "1.1.0", fmt.Sprint("package-", i%60), flags...)
	}
	change("left-pad", "1.3.0", "", "left-pad")
	change("http-client", "1.14.0", "1.14.1", "http-client")
	change("plain-crypto", "", "4.2.1", "http-client", InstallScript)
	r.Cleared = []Finding{madeUpFinding("left-pad", "1.3.0", "GHSA-padd", "medium", "Long padding exhausts memory", "")}
	return r
}

// aliasesPage has two versions of toolbelt, of which the older goes by an alias and brings a third package.
func aliasesPage() *Report {
	r := cleanFixture()
	r.Findings = []Finding{
		madeUpFinding("toolbelt", "4.17.2", "GHSA-old0", "high", "Prototype pollution", "4.18.0"),
		madeUpFinding("toolbelt", "4.17.20", "GHSA-new0", "high", "Regular Expression denial of service", "4.18.0"),
		madeUpFinding("buckle", "1.0.0", "GHSA-buck", "low", "Long input is slow", "1.0.1"),
	}
	r.Findings[2].Package.Direct, r.Findings[2].Via = false, []string{"toolbelt"}
	r.Findings[2].Paths = [][]string{{"shop", "toolbelt@4.17.2", "buckle@1.0.0"}}
	r.Lockfiles[0].Components = []Component{
		{Package: r.Findings[0].Package, Source: "registry", Aliases: []string{"legacy-belt"}},
		{Package: r.Findings[1].Package, Source: "registry"},
	}
	return r
}

// majorsPage has twelve packages that each need a major upgrade.
func majorsPage() *Report {
	r := cleanFixture()
	for i := range 12 {
		name := fmt.Sprint("old-", i)
		r.Findings = append(r.Findings, madeUpFinding(name, "1.0.0", "GHSA-"+name, "high", "A flaw", "2.0.0"))
		r.Upgrades = append(r.Upgrades, Upgrade{
			Lockfile: "package-lock.json", Name: name, From: "1.0.0", To: "2.0.0", Major: true, Command: "npm install " + name + "@2.0.0",
		})
	}
	return r
}

// wideReviewPage is a large change among fifty projects. Its last package is malware, and has no flag.
func wideReviewPage() *Report {
	r, fifty := reviewPage(1997), fiftyPage()
	r.Lockfiles = append(r.Lockfiles, fifty.Lockfiles...)
	r.Findings = append(fifty.Findings, malwareFinding("quiet-helper", "1.0.1"))
	r.Changes = append(r.Changes, Change{
		Lockfile: "package-lock.json", Name: "quiet-helper", From: []string{"1.0.0"}, To: []string{"1.0.1"},
		Via: []string{"package-59"}, Malware: true,
	})
	return r
}

// shallowPage has five clones, of which one is shallow.
func shallowPage() *Report {
	r := cleanFixture()
	r.Selection.History, r.Lockfiles = true, fiftyPage().Lockfiles[:5]
	r.Complete, r.Problems = false, []Notice{{Code: "shallow-history", Path: "src/service-02/", Message: "this is a shallow clone"}}
	return r
}

// historyPage spans 100 days. One package was there twice, and another still is.
func historyPage() *Report {
	r := cleanFixture()
	r.Lockfiles[0].Project, r.Selection.History = "shop", true
	day := func(n int) time.Time { return fixtureOptions.Now.Truncate(24*time.Hour).AddDate(0, 0, n-99) }
	commit := func(digit string) string { return strings.Repeat(digit, 40) }
	gone, still := malwareFinding("http-client", "1.14.1"), malwareFinding("colour-utlis", "1.0.0")
	gone.Periods = []Period{
		{AddedIn: commit("a"), AddedAt: day(0), RemovedIn: commit("b"), RemovedAt: day(9)},
		{AddedIn: commit("c"), AddedAt: day(50), RemovedIn: commit("d"), RemovedAt: day(50).Add(time.Hour)},
	}
	still.Periods, still.Refs = []Period{{AddedIn: commit("e"), AddedAt: day(75)}}, []string{"main", "release/2.x"}
	r.Findings = []Finding{gone, still}
	return r
}

// relapsesPage has a package that came and went eight times, and came again.
func relapsesPage() *Report {
	r := historyPage()
	r.Findings = r.Findings[1:]
	f := &r.Findings[0]
	f.Periods = nil
	for month := time.January; month <= time.August; month++ {
		added := time.Date(2026, month, 1, 0, 0, 0, 0, time.UTC)
		f.Periods = append(f.Periods, Period{AddedIn: "in" + month.String(), AddedAt: added, RemovedIn: "out", RemovedAt: added.Add(time.Hour)})
	}
	f.Periods = append(f.Periods, Period{AddedIn: "last", AddedAt: time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)})
	return r
}

// lastAffectedFixture has two advisories that name no fix. The upgrade clears the first.
func lastAffectedFixture() *Report {
	r := cleanFixture()
	for _, id := range []string{"GHSA-ends", "GHSA-open"} {
		f := madeUpFinding("addresses", "1.1.5", id, "high", "Private addresses pass for public", "")
		f.UpgradeTo = "1.1.9"
		r.Findings = append(r.Findings, f)
	}
	r.Upgrades = []Upgrade{{
		Lockfile: "package-lock.json", Name: "addresses", From: "1.1.5", To: "1.1.9",
		Command: "npm update addresses", Remaining: []string{"GHSA-open"},
	}}
	return r
}

// fiftyPage has fifty repositories, of which three have malware and one cannot be read.
func fiftyPage() *Report {
	r := cleanFixture()
	r.Lockfiles = nil
	for i := range 49 {
		name := fmt.Sprintf("service-%02d", i)
		r.Lockfiles = append(r.Lockfiles, Lockfile{Path: "src/" + name + "/package-lock.json", Project: name, Format: "npm", Packages: 900 + i})
	}
	for _, i := range []int{17, 31, 44} {
		f := malwareFinding("http-client", "1.14.1")
		f.Lockfile = r.Lockfiles[i].Path
		r.Findings = append(r.Findings, f)
	}
	r.Lockfiles[31].Policy = &Policy{FailOn: "none"}
	r.Findings[1].Blocking = false
	r.Complete = false
	r.Problems = []Notice{{Code: "unreadable-lockfile", Path: "src/legacy/yarn.lock", Line: 88, Message: "unresolved merge conflict"}}
	return r
}

func problemsPage() *Report {
	r := cleanFixture()
	r.Complete = false
	for i := range 14 {
		r.Problems = append(r.Problems, Notice{
			Code: "unreadable-lockfile", Path: fmt.Sprintf("packages/instrumentation/integration-tests/service-%d/package-lock.json", i),
			Line: 1, Message: "this is a Git LFS pointer, not the lockfile; fetch the content with `git lfs pull`",
		})
	}
	for i := range 300 {
		r.Warnings = append(r.Warnings, Notice{
			Code: "no-lockfile", Path: fmt.Sprintf("test/fixtures/%d/package.json", i), Message: "no lockfile covers it", Exclude: "test/fixtures",
		})
	}
	return r
}

// hostilePage has hostile text in the fields of every section.
func hostilePage() *Report {
	text := strings.Join(hostileTexts, " ")
	r := hostileFixture(text, "javascript:document.title='pwned'")
	list := []string{text}
	r.Selection = Selection{Workspaces: list, Exclude: list, Only: list, History: true, HistoryFrom: text}
	r.Changes = []Change{{
		Lockfile: text, Name: text, From: list, To: list, Via: list, Host: text, Gained: list,
		Flags: []ChangeFlag{NewHost, GainedDependency, ChangeFlag(text)},
	}}
	r.Cleared, r.Warnings[0].Exclude = r.Findings[:1], text
	r.Lockfiles = append(r.Lockfiles, Lockfile{Path: text + "2", Project: text, Format: text, Policy: &Policy{FailOn: text}})
	r.Findings[0].Via, r.Findings[0].Refs = list, list
	r.Findings[0].Periods = []Period{{AddedIn: text, RemovedIn: text}}
	r.Findings[1].Usage = &Usage{Status: InUse, Trigger: text, Reason: text, Workaround: text, Evidence: []Evidence{{Path: text, Line: 1, Detail: text}}}
	return r
}
