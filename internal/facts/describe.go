package facts

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (p Package) nameAtVersion() string {
	if p.Version == "" {
		return p.Name
	}
	return p.Name + "@" + p.Version
}

// role returns, for instance, "direct production dependency". An input without a
// graph, such as a flat SBOM, cannot tell direct from transitive.
func (f *Finding) role() string {
	var role string
	switch {
	case f.Package.Direct:
		role = "direct"
	case len(f.Paths) > 0:
		role = "transitive"
	}
	return strings.Join(strings.Fields(role+" "+f.Package.scopeName()+" dependency"), " ")
}

// scopeName is empty where the scope is unknown.
func (p Package) scopeName() string {
	return map[string]string{"prod": "production", "dev": "development"}[p.Scope]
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
	return record.Page(id)
}

// remedy says what to do about a finding, without the command. A scan gives every
// finding its Advice; a report built by other code may not.
func (e entry) remedy() string {
	switch name := e.Package.Name; {
	case e.Advice != "":
		return e.Advice
	case e.kind == kindEarlyWarning:
		return "No other source confirms this early warning."
	case e.Advisory.Malware:
		return "Remove " + e.Package.nameAtVersion() + " and rotate the secrets of every machine that installed it."
	case e.clears():
		return "Upgrade " + name + " to " + e.UpgradeTo + "."
	case e.Obstacle != nil:
		return e.obstacle()
	case e.FixedIn != "":
		return "This is fixed in " + name + " " + e.FixedIn + "."
	}
	return "No fix is known."
}

// markup renders text and code for one kind of destination.
type markup struct{ text, code func(string) string }

func plainMarkup() markup    { return markup{plaintext.Line, plaintext.Line} }
func markdownMarkup() markup { return markup{markdown.Text, markdown.Code} }

// solution is the remedy with the command that applies it. lockfile is the
// lockfile's path as the reader knows it.
func (e entry) solution(m markup, lockfile string) string {
	solution := m.text(e.remedy())
	if e.upgrade == nil || !e.clears() {
		return solution
	}
	if e.upgrade.Note != "" {
		solution += " " + m.text(asSentence(e.upgrade.Note))
	}
	if commands := e.upgrade.commands(); len(commands) > 0 {
		solution += " " + runPhrase(m, strings.Join(commands, " && "), lockfile)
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

// joinSentences ends each part with a full stop, and leaves out the empty ones.
func joinSentences(parts ...string) string {
	return strings.Join(mapped(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), asSentence), " ")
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
		details = append(details, "already in "+shortRef(since))
	}
	return details
}

// notes lists the sentences that follow e in a list of a package's findings, whose
// remedy was told for main.
func (e entry) notes(main entry) []string {
	var notes []string
	if e.hasUsageToTell() {
		notes = append(notes, e.usageNote())
	}
	if obstacle := e.obstacle(); obstacle != "" && e.Finding != main.Finding {
		notes = append(notes, obstacle)
	}
	if e.kind == kindIgnored {
		notes = append(notes, e.ignoreNote())
	}
	return notes
}

// circumstances says, for a format that tells each finding by itself, whether the
// code meets the flaw and when the lockfile held it.
func (e entry) circumstances() []string {
	notes := e.historyNotes(namedPeriods)
	if e.Usage != nil {
		notes = append(notes, e.usageNote())
	}
	return notes
}

// fixNote is empty for malware that no version fixes: it is removed, not awaited.
func (f *Finding) fixNote() string {
	switch {
	case f.FixedIn != "":
		return "fixed in " + f.FixedIn
	case f.Advisory.Malware, f.Obstacle != nil:
		return ""
	}
	return "no fix known"
}

// obstacle says why the version that fixes e is not the target, where that is so.
func (e entry) obstacle() string {
	switch o := e.Obstacle; {
	case o != nil && o.Malware:
		return o.Version + " fixes " + e.Advisory.ID + ", but is malware (" + o.Advisory + ")."
	case o != nil:
		return o.Version + " fixes " + e.Advisory.ID + ", but has " + o.Advisory + " (" + o.Severity + "), which this version lacks."
	case e.kind == kindConfirmed && e.FixedIn != "" && !e.clears() && !e.Advisory.Malware && len(e.Periods) == 0:
		return e.Advice
	}
	return ""
}

// standardInput is the path of an input that was piped in.
const standardInput = "-"

// location returns "path:line", "path", or nothing, as far as they are known.
func location(path string, line int) string {
	if path == standardInput {
		path = "standard input"
	}
	if line > 0 {
		return path + ":" + strconv.Itoa(line)
	}
	return path
}

func (f *Finding) location() string { return location(f.Lockfile, f.Line) }

// shortRef shortens a commit's full id.
func shortRef(ref string) string {
	if len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "" {
		return ref[:10]
	}
	return ref
}
