package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render"
)

func TestProblemWithAFolderIsOneWithItsLockfiles(t *testing.T) {
	lockfiles := []string{"package-lock.json", "shallow/package-lock.json", "shallow/web/yarn.lock", "shallow-too/bun.lock", "../out/bun.lock"}
	for folder, want := range map[string][]string{
		"shallow/": lockfiles[1:3],
		"./":       lockfiles[:4],
		"../":      lockfiles,
		"../out/":  lockfiles[4:],
		"empty/":   {"empty/"},
	} {
		r := cleanFixture()
		r.Lockfiles, r.Complete, r.Problems = nil, false, []Notice{{Code: "shallow-history", Path: folder, Message: "this is a shallow clone"}}
		for _, path := range lockfiles {
			r.Lockfiles = append(r.Lockfiles, Lockfile{Path: path})
		}
		var incomplete []string
		for _, p := range render.NewView((*facts.Report)(r), fixtureOptions.Now).Projects {
			if p.Worst() == "incomplete" {
				incomplete = append(incomplete, p.Path)
			}
		}
		if !slices.Equal(incomplete, want) {
			t.Errorf("%s makes %v incomplete, want %v", folder, incomplete, want)
		}
	}
}

func TestProblemWithACloneIsNoneWithACloneInside(t *testing.T) {
	r := cleanFixture()
	r.Complete, r.Problems = false, []Notice{{Code: "shallow-history", Path: "./", Message: "this is a shallow clone"}}
	r.Lockfiles = []Lockfile{{Path: "web/yarn.lock", Repository: "./"}, {Path: "full/yarn.lock", Repository: "full/"}}
	for _, p := range render.NewView((*facts.Report)(r), fixtureOptions.Now).Projects {
		if (p.Worst() == "incomplete") != (p.Path == "web/yarn.lock") {
			t.Errorf("%s is %s", p.Path, p.Worst())
		}
	}
}

func TestMarkdownPutsAFlaggedChangeBeforePlanAndProjects(t *testing.T) {
	r := largeFixture(2)
	for i := range render.FewProjects {
		r.Lockfiles = append(r.Lockfiles, Lockfile{Path: fmt.Sprint(i, "/yarn.lock")})
	}
	r.Changes = []Change{{Lockfile: "0/yarn.lock", Name: "left-pad", To: []string{"1.0.0"}, Flags: []facts.ChangeFlag{facts.InstallScript}}}
	_, rest, _ := strings.Cut(plainly(t, r, Markdown), "Look at this")
	if _, rest, _ = strings.Cut(rest, "Plan"); !strings.Contains(rest, "Projects:") {
		t.Errorf("got:\n%s", plainly(t, r, Markdown))
	}
}

func TestWhatTheUpgradeClearsIsNotCalledUnfixed(t *testing.T) {
	for _, format := range []Format{Markdown, HTML, GitHub} {
		out := plainly(t, lastAffectedFixture(), format)
		wantIn(t, format, out, "does not affect 1.1.9")
		if n := strings.Count(out, "no fix known"); n != 1 {
			t.Errorf("%s says %d times that no fix is known:\n%.6000s", format, n, out)
		}
	}
}

func TestAsOfIsAmongWhatNarrowedTheScan(t *testing.T) {
	r := cleanFixture()
	r.Database.AsOf = "2026-11-02"
	wantEverywhere(t, r, "nly advisories published by 2026-11-02")
	if got := render.NewVerdict((*facts.Report)(r)).Brief(); got != "Narrowed scan found nothing" {
		t.Errorf("in brief, the verdict is %q", got)
	}
}

func TestOpenPeriodIsNeverLeftOut(t *testing.T) {
	wantEverywhere(t, relapsesPage(), "Locked since 2026-12-01")
}

func TestChangeThatBringsAFindingComesBeforeOrdinaryOnes(t *testing.T) {
	r := reviewPage(100)
	r.Findings = []Finding{madeUpFinding("package-59", "1.1.0", "GHSA-new0", "high", "A new flaw", "1.1.1")}
	groups := render.NewReview((*facts.Report)(r)).Groups
	if got := fmt.Sprint(groups[0].Via, " ", groups[1].Via); got != "http-client package-59" {
		t.Errorf("the first causes are %s", got)
	}
}
