package report

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/severity"
)

// ciFormats are the formats that a service or a browser reads.
var ciFormats = []Format{SARIF, Markdown, HTML, CycloneDX, SPDX, OpenVEX, GitHub, GitLab}

var fixtureOptions = Options{Version: "v1.2.3", Now: time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)}

func rendered(t testing.TB, r *Report, format Format, o Options) string {
	t.Helper()
	var b strings.Builder
	if err := r.Write(&b, format, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func decoded[T any](t testing.TB, text string) T {
	t.Helper()
	var v T
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func madeUpFinding(name, version, id, severity, summary, fixedIn string) Finding {
	return Finding{
		Lockfile: "package-lock.json", Line: 10 + len(name),
		Package: Package{
			Name: name, Version: version, Scope: "prod", Direct: true, PURL: "pkg:npm/" + strings.Replace(name, "@", "%40", 1) + "@" + version,
		},
		Advisory: Advisory{
			ID: id, Severity: severity, Summary: summary, URL: "https://advisories.example.com/" + id,
			Sources: []string{"osv"}, Published: "2026-10-01",
		},
		FixedIn: fixedIn, UpgradeTo: fixedIn, Blocking: true,
		Workspaces: []string{"shop"}, Paths: [][]string{{"shop", name + "@" + version}},
	}
}

func cleanFixture() *Report {
	return &Report{
		SchemaVersion: SchemaVersion, Complete: true, Policy: Policy{FailOn: "low"},
		Database: Database{Sources: []Source{
			{Name: "builtin", Advisories: 132, UpdatedAt: time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)},
			{Name: "osv", Advisories: 229012, UpdatedAt: fixtureOptions.Now.Add(-3 * time.Hour)},
		}},
		Lockfiles: []Lockfile{{Path: "package-lock.json", Format: "npm", Packages: 112}},
	}
}

// fullFixture has five findings, and one of everything else that a report can hold.
func fullFixture() *Report {
	malware := madeUpFinding("colour-utlis", "1.0.0", "MAL-2026-1", "critical", "Malicious code in colour-utlis", "")
	malware.Advisory.Malware = true
	malware.Advice = "Remove it, and rotate the secrets of every machine that installed it."

	proxy := madeUpFinding("@acme/proxy", "11.6.2", "GHSA-2222-3333-4444", "high", "Path traversal through an encoded prefix", "11.6.6")
	proxy.Advisory.Aliases = []string{"CVE-2026-1001", "EUVD-2026-2002"}
	proxy.Advisory.Score, proxy.Advisory.Vector = 7.5, "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N/E:U"
	proxy.Advisory.CWEs = []string{"CWE-22", "NVD-CWE-Other"}
	proxy.Advisory.Exploited, proxy.Advisory.EPSS, proxy.Advisory.NotInOSV = true, 0.123, true

	headers := madeUpFinding("@acme/proxy", "11.6.2", "GHSA-5555-6666-7777", "medium", "Hop-by-hop headers reach the upstream", "11.6.3")
	headers.UpgradeTo = "11.6.6"
	headers.Advisory.Score, headers.Advisory.Vector = 6.3, "CVSS:4.0/AV:N/AC:H/AT:N/PR:N/UI:N/VC:L/VI:N/VA:N/SC:N/SI:N/SA:N"

	relay := madeUpFinding("relay-core", "3.1.0", "GHSA-2222-3333-4444", "high", "Path traversal through an encoded prefix", "4.0.1")
	relay.Package.Direct, relay.Existing, relay.Blocking = false, true, false
	relay.Paths = [][]string{{"shop", "@acme/proxy@11.6.2", "relay-core@3.1.0"}}

	glob := madeUpFinding("tiny-glob", "0.2.0", "GHSA-8888-9999-cccc", "low", "Slow pattern matching on nested braces", "")
	glob.Package.Scope, glob.Blocking = "dev", false

	ignored := madeUpFinding("old-cookie", "0.4.0", "GHSA-ffff-gggg-hhhh", "medium", "Cookie names are not checked", "0.7.0")
	ignored.Blocking, ignored.Reason, ignored.Until = false, "names are constants", "2027-03-01"

	early := madeUpFinding("fresh-router", "2.0.0", "GHSA-jjjj-mmmm-pppp", "critical", "Route guard is skipped for HEAD", "2.0.1")
	early.Blocking, early.UpgradeTo = false, ""

	r := cleanFixture()
	r.Complete = false
	r.Policy = Policy{FailOn: "medium", Since: "origin/main", Changes: []string{"fail-on goes from medium to none"}}
	r.Findings = []Finding{malware, proxy, relay, headers, glob}
	r.Ignored, r.EarlyWarnings = []Finding{ignored}, []Finding{early}
	r.Upgrades = []Upgrade{
		{Lockfile: "package-lock.json", Name: "@acme/proxy", From: "11.6.2", To: "11.6.6", Command: "npm install @acme/proxy@11.6.6"},
		{Lockfile: "package-lock.json", Name: "relay-core", From: "3.1.0", To: "4.0.1",
			Command: "npm pkg set overrides.relay-core=4.0.1 && npm install", Major: true, Note: "Its parent does not allow this version."},
	}
	r.Warnings = []Notice{{Code: "refresh-failed", Message: "could not refresh kev"}}
	r.Problems = []Notice{{Code: "unreadable-lockfile", Path: "web/yarn.lock", Line: 88, Message: "unresolved merge conflict"}}
	r.Lockfiles[0].NotChecked = 1
	r.Lockfiles[0].Components = []Component{
		{Package: Package{Name: "shop", Version: "1.0.0", Scope: "prod"}, Source: "workspace", DependsOn: []int{1, 2, 4, 5, 6, 7}},
		{Package: malware.Package, Source: "registry"},
		{Package: proxy.Package, Source: "registry", DependsOn: []int{3, 3},
			Integrity: "sha512-" + base64.StdEncoding.EncodeToString(slices.Repeat([]byte{0xab}, 64))},
		{Package: relay.Package, Source: "registry", DependsOn: []int{2}, Integrity: "10c0/abcdef"},
		{Package: glob.Package, Source: "registry", Integrity: "sha512-c2hvcnQ="},
		{Package: ignored.Package, Source: "registry"},
		{Package: early.Package, Source: "registry"},
		{Package: Package{Name: "forked", Version: "1.0.0", Scope: "prod"}, Source: "git"},
	}
	return r
}

// largeFixture has four findings a package, in two lockfiles. Severities come in
// turn, every third package is for development, and every seventh has no fix.
func largeFixture(findings int) *Report {
	r := cleanFixture()
	r.Lockfiles = []Lockfile{{Path: "package-lock.json", Format: "npm", Packages: 2 * findings},
		{Path: "apps/web/pnpm-lock.yaml", Format: "pnpm", Packages: findings}}
	for i := range findings {
		n := i / 4
		name, fix := fmt.Sprintf("package-%d", n), "1.4.2"
		if n%7 == 6 {
			fix = ""
		}
		f := madeUpFinding(name, "1.0.0", "GHSA-"+stableUUID(fmt.Sprint(i))[9:23], severity.WorstFirst[i%len(severity.WorstFirst)],
			fmt.Sprintf("Flaw %d lets a crafted request exhaust memory", i), fix)
		f.Lockfile, f.Line, f.Package.Direct = r.Lockfiles[n%2].Path, 10*n+1, false
		f.Advisory.Aliases = []string{fmt.Sprintf("CVE-2026-%d", 10000+i)}
		f.Paths = [][]string{{"shop", "framework@5.0.0", "router@2.1.0", name + "@1.0.0"}}
		if n%3 == 2 {
			f.Package.Scope = "dev"
		}
		if i%4 == 0 && fix != "" {
			r.Upgrades = append(r.Upgrades, Upgrade{Lockfile: f.Lockfile, Name: name, From: "1.0.0", To: fix,
				Command: "npm update " + name})
		}
		r.Findings = append(r.Findings, f)
	}
	return r
}

// hostileTexts each try to become markup, a link or a command. All addresses in
// them are on evil.example.
var hostileTexts = []string{
	`"><script>document.title='pwned'</script><img src=x onerror="document.title='pwned'"></details></code><!--`,
	"[click](https://evil.example/a) ![x](https://evil.example/b.png) <https://evil.example/c> www.evil.example me@evil.example @octocat #12 GH-3",
	"**bold** _it_ ~~gone~~ `code` ``` | cell \\| cell $x$ &lt;b&gt; \\",
	"a\n\n# Heading\r\n::error::forged\n  ::set-output name=a::b\n##[error]forged ##vso[task.complete] %0A::stop-commands::x",
	"::warning::first \x1b[2J\x1b]8;;https://evil.example\a\u009b31m\u202egnp.exe\x00\xff {0} %s",
	"`a`|@octocat<b>[x](https://evil.example)me@evil.example",
}

// hostileFixture is fullFixture with text added to every string that comes from
// a lockfile, an advisory or a configuration file.
func hostileFixture(text, address string) *Report {
	return tainted(fullFixture(), text, address)
}

func tainted(r *Report, text, address string) *Report {
	r.Due = []Deadline{{Date: "2027-03-31", Kind: IgnoreEnds, Owner: text, Findings: 1, Severity: "high", Packages: []string{text}}}
	taint := func(fields ...*string) {
		for _, field := range fields {
			if *field != "" {
				*field = text + *field + text
			}
		}
	}
	for _, findings := range [][]Finding{r.Findings, r.Ignored, r.EarlyWarnings, r.Cleared} {
		for i := range findings {
			f := &findings[i]
			taint(&f.Lockfile, &f.Package.Name, &f.Package.Version, &f.Advisory.ID, &f.Advisory.Summary, &f.Advisory.Vector,
				&f.Advisory.Published, &f.FixedIn, &f.UpgradeTo, &f.Advice, &f.Reason, &f.Until)
			f.Advisory.URL, f.Advisory.Aliases, f.Advisory.CWEs = address, []string{text, "CVE-" + text}, []string{text}
			f.Owner = text
			f.Workspaces, f.Paths = []string{text, text}, [][]string{{text, text, text}}
			if u := f.Usage; u != nil {
				f.Via, f.Refs, f.State, f.Justification = []string{text}, []string{text}, text, text
				f.Obstacle = &Obstacle{Version: text, Advisory: text, Severity: "high"}
				f.Periods = []Period{{AddedIn: text, RemovedIn: text}}
				taint(&u.Trigger, &u.Reason, &u.Workaround)
				for j := range u.Evidence {
					taint(&u.Evidence[j].Path, &u.Evidence[j].Detail)
				}
			}
		}
	}
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		taint(&u.Lockfile, &u.Name, &u.From, &u.To, &u.Command, &u.Note)
		u.Remaining = []string{text}
	}
	for i := range r.Lockfiles[0].Components {
		c := &r.Lockfiles[0].Components[i]
		taint(&c.Name, &c.Version, &c.Integrity)
	}
	for i := range r.Changes {
		c := &r.Changes[i]
		taint(&c.Lockfile, &c.Name, &c.Host)
		c.To, c.Via, c.Gained = []string{text}, []string{text}, []string{text}
	}
	for _, list := range [][]string{r.Selection.Workspaces, r.Selection.Exclude, r.Selection.Only} {
		for i := range list {
			taint(&list[i])
		}
	}
	for i := range r.Warnings {
		taint(&r.Warnings[i].Path, &r.Warnings[i].Exclude)
	}
	r.Lockfiles = append(r.Lockfiles, Lockfile{Path: text, Format: "npm"})
	r.Database.Sources[1].Error = text
	r.Problems[0].Message, r.Warnings[0].Message = text, text
	taint(&r.Lockfiles[0].Path, &r.Problems[0].Path, &r.Policy.Since, &r.Policy.Changes[0], &r.Database.Sources[1].Name)
	return r
}

// allFixtures names the reports that every format must write validly.
func allFixtures() map[string]*Report {
	fixtures := map[string]*Report{"clean": cleanFixture(), "full": fullFixture(), "large": largeFixture(60), "empty": {}}
	for i, text := range hostileTexts {
		fixtures[fmt.Sprint("hostile", i)] = hostileFixture(text, "javascript:alert(1)")
	}
	fixtures["rich"], fixtures["fleet"], fixtures["large change"] = richFixture(), fleetFixture(), largeChangeFixture(2000)
	fixtures["rich and hostile"] = tainted(richFixture(), strings.Join(hostileTexts, " "), "")
	fixtures["long"] = hostileFixture(strings.Repeat("é<*", 1500), "https://advisories.example.com/a b(c)|[d]?e=<f>#g h")
	return fixtures
}
