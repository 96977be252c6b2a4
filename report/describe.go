package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/plaintext"
)

const homepage = "https://github.com/fscan-dev/fscan"

func (o Options) repositoryPath(path string) string {
	if o.RepositoryPath == nil || path == "" {
		return path
	}
	return o.RepositoryPath(path)
}

func (o Options) toolVersion() string {
	return cmp.Or(strings.TrimPrefix(o.Version, "v"), "0.0.0")
}

// standing says which list of the report a finding is in.
type standing int

const (
	standingConfirmed standing = iota
	standingEarlyWarning
	standingIgnored
)

// entry is a finding together with what the rest of the report says of it.
type entry struct {
	*Finding
	standing standing
	upgrade  *Upgrade
}

// entries lists the findings of the given standings, each in the report's order.
func (r *Report) entries(standings ...standing) []entry {
	var entries []entry
	for _, s := range standings {
		for _, g := range r.groups(s) {
			for i := range g.findings {
				entries = append(entries, entry{&g.findings[i], s, g.upgrade})
			}
		}
	}
	return entries
}

// groups groups the findings of one standing. Only confirmed findings steer
// upgrades, so the others are given none.
func (r *Report) groups(s standing) []packageGroup {
	if s == standingConfirmed {
		return r.byPackage(r.Findings)
	}
	findings := r.EarlyWarnings
	if s == standingIgnored {
		findings = r.Ignored
	}
	return new(Report).byPackage(findings)
}

// severityRank is 0 for the worst severity. An unknown one could be anything,
// so it ranks above low.
func severityRank(severity string) int {
	switch severity {
	case "critical":
		return 0
	case "high":
		return 1
	case "medium":
		return 2
	case "low":
		return 4
	}
	return 3
}

// compareGravity orders findings for the formats that cannot show them all.
func compareGravity(a, b *Finding) int {
	first := func(x, y bool) int {
		switch {
		case x == y:
			return 0
		case x:
			return -1
		}
		return 1
	}
	return cmp.Or(
		first(a.Blocking, b.Blocking),
		first(a.Advisory.Malware, b.Advisory.Malware),
		first(a.Advisory.Exploited, b.Advisory.Exploited),
		cmp.Compare(severityRank(a.Advisory.Severity), severityRank(b.Advisory.Severity)),
	)
}

// gravestFirst sorts each group's findings, and the groups by their first.
func gravestFirst(groups []packageGroup) []packageGroup {
	for _, g := range groups {
		slices.SortStableFunc(g.findings, func(a, b Finding) int { return compareGravity(&a, &b) })
	}
	slices.SortStableFunc(groups, func(a, b packageGroup) int { return compareGravity(&a.findings[0], &b.findings[0]) })
	return groups
}

func (p Package) nameAtVersion() string {
	if p.Version == "" {
		return p.Name
	}
	return p.Name + "@" + p.Version
}

// role returns, for instance, "direct production dependency".
func (p Package) role() string {
	role := "transitive"
	if p.Direct {
		role = "direct"
	}
	switch p.Scope {
	case "prod":
		role += " production"
	case "dev":
		role += " development"
	}
	return role + " dependency"
}

// headline is the advisory's summary as one line, or its id where it has none.
func (a Advisory) headline() string {
	return cmp.Or(strings.TrimSpace(plaintext.Line(a.Summary)), plaintext.Line(a.ID))
}

// rating returns, for instance, "high 7.5".
func (a Advisory) rating() string {
	switch {
	case a.Score > 0:
		return fmt.Sprintf("%s %.1f", a.Severity, a.Score)
	case a.Severity == "unknown":
		return "unknown severity"
	}
	return a.Severity
}

// signals lists what is known of an advisory beyond its severity.
func (a Advisory) signals() []string {
	var signals []string
	if a.Malware {
		signals = append(signals, "malware")
	}
	if a.Exploited {
		signals = append(signals, "known to be exploited")
	}
	switch {
	case a.EPSS >= 0.001:
		signals = append(signals, fmt.Sprintf("EPSS %.1f%%", a.EPSS*100))
	case a.EPSS > 0:
		signals = append(signals, "EPSS under 0.1%")
	}
	if a.NotInOSV {
		signals = append(signals, "not yet in OSV")
	}
	return signals
}

// advisoryPage returns the public page of a GHSA, CVE, EUVD or MAL id, or "".
func advisoryPage(id string) string {
	if percentEncode(id, "-") != id {
		return ""
	}
	switch prefix, _, _ := strings.Cut(id, "-"); prefix {
	case "GHSA":
		return "https://github.com/advisories/" + id
	case "CVE":
		return "https://www.cve.org/CVERecord?id=" + id
	case "EUVD":
		return "https://euvd.enisa.europa.eu/vulnerability/" + id
	case "MAL":
		return "https://osv.dev/vulnerability/" + id
	}
	return ""
}

// remedy says in plain sentences what to do about a finding, without the command.
func (e entry) remedy() string {
	name := e.Package.Name
	var sentences []string
	switch {
	case e.standing == standingEarlyWarning:
		sentences = append(sentences, "No other source confirms this early warning.")
		if e.FixedIn != "" {
			sentences = append(sentences, "It names "+e.FixedIn+" as the fix.")
		}
		return strings.Join(sentences, " ")
	case e.Advisory.Malware && e.Advice != "":
		return e.Advice
	case e.Advisory.Malware:
		return "Remove " + e.Package.nameAtVersion() + " and rotate the secrets of every machine that installed it."
	case e.clears():
		sentences = append(sentences, "Upgrade "+name+" to "+e.UpgradeTo+".")
	case e.FixedIn != "":
		sentences = append(sentences, "This is fixed in "+name+" "+e.FixedIn+".")
	case e.Advice == "":
		sentences = append(sentences, "No fixed version of "+name+" is known.")
	}
	if e.Advice != "" {
		// Advice that names the target makes the first sentence redundant.
		if e.clears() && strings.Contains(e.Advice, e.UpgradeTo) {
			return e.Advice
		}
		sentences = append(sentences, e.Advice)
	}
	return strings.Join(sentences, " ")
}

// clears reports whether moving to UpgradeTo removes this finding.
func (e entry) clears() bool {
	if e.upgrade != nil {
		return !slices.Contains(e.upgrade.Remaining, e.Advisory.ID)
	}
	return e.standing != standingEarlyWarning && e.UpgradeTo != "" && e.FixedIn != ""
}

// markup renders text and code for one kind of destination.
type markup struct{ text, code func(string) string }

func plainMarkup() markup    { return markup{plaintext.Line, plaintext.Line} }
func markdownMarkup() markup { return markup{markdownText, markdownCode} }

// solution is the remedy with the command that applies it. lockfile is the
// lockfile's path as the reader knows it.
func (e entry) solution(m markup, lockfile string) string {
	solution := m.text(e.remedy())
	if e.upgrade == nil || !e.clears() {
		return solution
	}
	if e.upgrade.Note != "" && !strings.Contains(e.Advice, e.upgrade.Note) {
		solution += " " + m.text(asSentence(e.upgrade.Note))
	}
	if e.upgrade.Command != "" {
		solution += " " + runPhrase(m, e.upgrade.Command, lockfile)
	}
	return solution
}

func runPhrase(m markup, command, lockfile string) string {
	if folder := path.Dir(lockfile); folder != "." {
		return "Run in " + m.code(folder) + ": " + m.code(command)
	}
	return "Run: " + m.code(command)
}

func asSentence(s string) string {
	if s == "" || strings.HasSuffix(s, ".") {
		return s
	}
	return s + "."
}

// dependencyChain returns "app → a@1.0.0 → b@2.0.0", without the middle of a long one.
func dependencyChain(steps []string) string {
	const ends = 5
	if len(steps) > 2*ends+1 {
		steps = slices.Concat(steps[:ends], []string{"…"}, steps[len(steps)-ends:])
	}
	return strings.Join(steps, " → ")
}

// ignoreNote says why, and for how long, a finding is ignored.
func (f *Finding) ignoreNote() string {
	note := "Ignored"
	if f.Until != "" {
		note += " until " + f.Until
	}
	if f.Reason != "" {
		note += ": " + f.Reason
	}
	return note
}

// stableUUID derives a version 8 UUID from parts.
func stableUUID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	sum[6] = sum[6]&0x0f | 0x80
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// identity is the same for a finding in every scan, wherever its line moves.
func (f *Finding) identity(o Options) string {
	return stableUUID(o.repositoryPath(f.Lockfile), f.Package.Name, f.Package.Version, f.Advisory.ID)
}

// inRepository returns the notice with its path relative to the repository's root.
func (n Notice) inRepository(o Options) Notice {
	n.Path = o.repositoryPath(n.Path)
	return n
}

// cweNumbers returns the advisory's well-formed weakness ids, each once.
func cweNumbers(a Advisory) []int {
	var numbers []int
	for _, cwe := range a.CWEs {
		if n, err := strconv.Atoi(strings.TrimPrefix(cwe, "CWE-")); err == nil && n > 0 && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// details lists what follows an advisory's summary in a list of findings.
func (e entry) details(since string) []string {
	details := append(slices.Clone(e.Advisory.Aliases), e.Advisory.signals()...)
	if fix := e.fixNote(); fix != "" {
		details = append(details, fix)
	}
	if e.Existing {
		details = append(details, "already in "+since)
	}
	return details
}

// fixNote is empty for malware that no version fixes: it is removed, not awaited.
func (f *Finding) fixNote() string {
	switch {
	case f.FixedIn != "":
		return "fixed in " + f.FixedIn
	case f.Advisory.Malware:
		return ""
	}
	return "no fix known"
}

func (s standing) noun() string {
	return [...]string{"finding", "early warning", "ignored finding"}[s]
}

// lead returns the finding whose remedy speaks for a group: malware, or else the
// first that the upgrade clears.
func (g packageGroup) lead(s standing) entry {
	for i := range g.findings {
		if g.findings[i].Advisory.Malware {
			return entry{&g.findings[i], s, g.upgrade}
		}
	}
	for i := range g.findings {
		if e := (entry{&g.findings[i], s, g.upgrade}); e.clears() {
			return e
		}
	}
	return entry{&g.findings[0], s, g.upgrade}
}

// isOldDebt reports whether f passes and the ref of Policy.Since had it too.
func isOldDebt(f Finding) bool { return f.Existing && !f.Blocking }

func oldDebt(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !isOldDebt(f) })
}

// describe completes the phrase "fails on".
func (p Policy) describe() string {
	var text string
	switch p.FailOn {
	case "none":
		return "no finding"
	case "", "low":
		text = "findings of any severity"
	case "critical":
		text = "critical findings"
	default:
		text = "findings of " + p.FailOn + " severity or worse"
	}
	if p.Since != "" {
		text += " that " + p.Since + " did not have"
	}
	if p.IgnoreUnfixed {
		text += ", if they have a fix"
	}
	if p.OmitDev {
		text += ", development packages left out"
	}
	return text
}
