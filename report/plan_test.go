package report

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// unrulyReport has findings of every kind of step, with long names and hostile text.
func unrulyReport(random *rand.Rand) *Report {
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	text := func() string {
		piece := []string{"a", "word ", "漢", "\x1b[2J", "\n::error::", "@scope/"}[random.IntN(6)]
		return fmt.Sprint("n", random.IntN(50), strings.Repeat(piece, []int{0, 3, 200}[random.IntN(3)]))
	}
	r := cleanFixture()
	r.Lockfiles[0].Path = text() + "/yarn.lock"
	lockfile := r.Lockfiles[0].Path
	for i := range 50 + random.IntN(100) {
		f := madeUpFinding(text(), fmt.Sprintf("1.0.%d", i), fmt.Sprint("ID-", i), "critical", text(), []string{"1.9.0", "2.0.0", ""}[i%3])
		f.Lockfile, f.Package.Direct, f.Via = lockfile, oneIn(2), []string{text(), text()}
		f.Advisory.Malware, f.Advisory.Exploited = oneIn(60), oneIn(60)
		if oneIn(8) {
			f.Usage = &facts.Usage{Status: facts.InUse, Evidence: []facts.Evidence{{Path: text(), Line: 1}}}
		}
		r.Findings = append(r.Findings, f)
		if f.FixedIn != "" && !oneIn(10) {
			r.Upgrades = append(r.Upgrades, Upgrade{
				Lockfile: lockfile, Name: f.Package.Name, From: f.Package.Version, To: f.FixedIn, Major: i%3 == 1, Command: "up " + text(),
			})
		}
	}
	for range random.IntN(2) * 30 {
		r.Problems = append(r.Problems, Notice{Code: "unreadable-lockfile", Path: text(), Message: text()})
		r.Warnings = append(r.Warnings, Notice{Code: "refresh-failed", Message: text()})
	}
	for range random.IntN(2) * 30 {
		r.Changes = append(r.Changes, Change{
			Lockfile: lockfile, Name: text(), To: []string{"1.0.0"}, Flags: []facts.ChangeFlag{facts.InstallScript}, Blocking: true,
		})
	}
	if oneIn(2) {
		long := []string{strings.Repeat("long ", 40)}
		r.Selection.Only, r.Selection.Exclude, r.Selection.Workspaces, r.Selection.NoUsage = long, long, long, true
		r.Lockfiles[0].NotChecked, r.Findings[0].Blocking, r.Findings[0].Due = 3, false, "2099-01-01"
		r.Findings[3].Package.Pin = facts.PinnedRuntime
		for range 5 {
			r.Due = append(r.Due, facts.Deadline{Date: "2099-01-01", Findings: 1, Owner: text(), Packages: []string{text()}})
		}
	}
	r.Complete = len(r.Problems) == 0
	return r
}

func TestLastScreenIsThePlan(t *testing.T) {
	const rowsBesidePrompt, columns = 37, 100
	stepCount := regexp.MustCompile(`(?m)^ {2,4}(\d+)  \S`)
	for seed := range uint64(24) {
		r := unrulyReport(rand.New(rand.NewPCG(seed, 1)))
		text := consoleText(t, r, Options{Width: columns, Verbose: seed%2 == 0})
		_, screen, hasPlan := strings.Cut(text, "\nPlan")
		rows, counted := 0, 0
		for line := range strings.Lines("Plan" + screen) {
			rows += 1 + (terminal.Columns(strings.TrimSuffix(line, "\n"))-1)/columns
		}
		for _, match := range stepCount.FindAllStringSubmatch(screen, -1) {
			n, _ := strconv.Atoi(match[1])
			counted += n
		}
		if !hasPlan || rows > rowsBesidePrompt || counted != len(r.Findings) || strings.Contains(screen, "\x1b") {
			t.Fatalf("seed %d: %d rows count %d of %d findings:\n%s", seed, rows, counted, len(r.Findings), screen)
		}
		if len(r.Due) > 0 && strings.Count(text, "\nDue later") != 1 {
			t.Fatalf("seed %d: the deadlines are not told once:\n%s", seed, screen)
		}
		if strings.Contains(screen, "\nProblems") == r.Complete || strings.Contains(screen, "! blocking") != (len(r.Changes) > 0) {
			t.Fatalf("seed %d: problems or blocking changes are missing from:\n%s", seed, screen)
		}
	}
}

func TestLastScreenNamesAllMalwareBeforeItsCommands(t *testing.T) {
	const infected = 16
	r := cleanFixture()
	for i := range infected {
		f := madeUpFinding(fmt.Sprint("worm", i), "1.0.1", fmt.Sprint("MAL-", i), "critical", "Malware", "")
		f.Advisory.Malware = true
		r.Findings = append(r.Findings, f)
		r.Upgrades = append(r.Upgrades, Upgrade{Lockfile: f.Lockfile, Name: f.Package.Name, From: "1.0.1", To: "1.0.0", Command: "pin it"})
	}
	r.Problems, r.Complete = []Notice{{Code: "unreadable-lockfile", Message: "is cut short"}}, false
	above, screen, _ := strings.Cut(consoleText(t, r, Options{Verbose: true}), "\nPlan")
	if strings.Count(screen, " worm") != infected || strings.Count(above, "$ pin it") != infected {
		t.Errorf("got:\n%s\nPlan%s", above, screen)
	}
}

func TestUseByTheAppComesBeforeUseSeenInTests(t *testing.T) {
	r := cleanFixture()
	for _, name := range []string{"a-in-tests", "z-in-app"} {
		f := madeUpFinding(name, "1.0.0", "ID-1", "high", "A flaw", "")
		f.Usage = &facts.Usage{Status: facts.InUse, SeenInTests: name == "a-in-tests"}
		r.Findings = append(r.Findings, f)
	}
	if text := consoleText(t, r, Options{}); strings.Index(text, "z-in-app") > strings.Index(text, "a-in-tests") {
		t.Errorf("got:\n%s", text)
	}
}

func TestShortReportHasNoPlan(t *testing.T) {
	if text := consoleText(t, largeFixture(2), Options{}); strings.Contains(text, "Plan") {
		t.Errorf("got:\n%s", text)
	}
}
