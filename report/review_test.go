package report

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/render/markdown"
)

func changeOnlyFixture() *Report {
	r, rich := cleanFixture(), richFixture()
	r.Policy.Since, r.Changes, r.Cleared = "main", rich.Changes, rich.Cleared
	return r
}

func TestConsoleReview(t *testing.T) {
	want := `Since main: 4 packages changed: 1 added, 1 removed, 1 raised, 1 lowered; 2 flagged.
  ! flagged mirrored 2.0.0 → 1.9.0, lowered through other: comes from registry.example.com (new to
    the project), moves to a lower version · package-lock.json:200
  ! flagged plain-crypto 4.2.1, added through bundler and fetcher: runs an install script
    · package-lock.json:300
  other unchanged
    lowered mirrored 2.0.0 → 1.9.0
  fetcher 1.14.0 → 1.14.1 raised
    added   plain-crypto 4.2.1
    removed old-redirects 1.0.0
  This clears 1 finding (1 high) in old-redirects.

Passed: no findings in 112 packages; 2 flagged changes.
`
	if out := rendered(t, changeOnlyFixture(), Console, fixtureOptions); !strings.HasPrefix(out, want) {
		t.Error(out)
	}
}

func TestReviewReachesEveryFormat(t *testing.T) {
	r := changeOnlyFixture()
	r.Changes[3].Blocking = true
	wantEverywhere(t, r, "4 packages changed", "runs an install script", "This clears 1 finding (1 high)", "Failed",
		"1 blocking change")
	heads, _ := workflowCommands(rendered(t, r, GitHub, fixtureOptions))
	want := []string{
		"error file=package-lock.json,line=300,title=plain-crypto 4.2.1%2C added through bundler and fetcher",
		"warning file=package-lock.json,line=200,title=mirrored 2.0.0 → 1.9.0%2C lowered through other",
	}
	if !slices.Equal(heads, want) {
		t.Errorf("got %q", heads)
	}
}

func TestTheCauseOfTheMostPressingFlagLeads(t *testing.T) {
	r := changeOnlyFixture()
	r.Changes[2].Flags, r.Changes[3].Flags = r.Changes[3].Flags, r.Changes[2].Flags
	if first := render.NewReview(r.value()).Groups[0]; first.Via != "fetcher" {
		t.Errorf("%+v", first)
	}
}

func TestTheRegistrysWordLeadsInEveryFormat(t *testing.T) {
	r := changeOnlyFixture()
	r.Lockfiles[0].NotVerified = 2
	hijack := &r.Changes[3]
	hijack.Flags, hijack.Published = []ChangeFlag{InstallScript, Fresh}, fixtureOptions.Now.Add(-40*time.Minute)
	wantEverywhere(t, r, "4.2.1, added through bundler and fetcher", "published 40 minutes ago, runs an install script",
		"2 new versions not verified by a registry")
}

func TestAgeOfAFreshVersion(t *testing.T) {
	published := time.Date(2026, 3, 31, 0, 21, 0, 0, time.UTC)
	for _, c := range []struct {
		published, now time.Time
		want           string
	}{
		{published, published.Add(-time.Second), "published under a minute ago"},
		{published, published.Add(30 * time.Hour), "published 30 hours ago"},
		{published, published.Add(-time.Hour), "published 2026-03-31 00:21 UTC"},
		{published, time.Time{}, "published 2026-03-31 00:21 UTC"},
		{time.Time{}, published, "published recently"},
	} {
		if got := render.NewLeadLine(Change{Flags: []ChangeFlag{Fresh}, Published: c.published}, c.now).Why; got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestMalwareLeadsThenMoreFlags(t *testing.T) {
	r := cleanFixture()
	r.Changes = []Change{
		{Name: "plain"},
		{Name: "fresh", Flags: []ChangeFlag{Fresh}},
		{Name: "script", Flags: []ChangeFlag{InstallScript}},
		{Name: "two", Flags: []ChangeFlag{Downgrade, Fresh}},
		{Name: "malware", Malware: true},
	}
	var names []string
	for _, c := range render.NewReview(r.value()).Leading {
		names = append(names, c.Name)
	}
	if want := []string{"malware", "two", "script", "fresh"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestMalwareIsNeverFoldedAway(t *testing.T) {
	const malware = 7
	r := largeChangeFixture(2000)
	for i := range malware {
		r.Changes[1000+7*i].Malware = true
	}
	for format, heading := range map[Format]string{Console: "Since origin/main", Markdown: "Dependency changes", HTML: `id="review"`} {
		_, review, _ := strings.Cut(rendered(t, r, format, Options{Width: 200}), heading)
		unfolded, _, _ := strings.Cut(review, "<details")
		if got := strings.Count(unfolded, "reported as malware"); got != malware {
			t.Errorf("%s shows %d of them:\n%s", format, got, unfolded)
		}
	}
}

func TestMalwareIsTheFirstAnnotation(t *testing.T) {
	r := changeOnlyFixture()
	r.Changes[3].Blocking = true
	r.Findings = []Finding{malwareFinding("lint-helper", "2.0.0")}
	if heads, _ := workflowCommands(rendered(t, r, GitHub, fixtureOptions)); !strings.Contains(heads[0], "lint-helper") {
		t.Errorf("got %q", heads)
	}
}

func TestChangeVerbs(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"", "1.0.0", "1.0.0 added"},
		{"1.0.0", "1.0.0 2.0.0", "2.0.0 added"},
		{"1.0.0 2.0.0", "2.0.0", "1.0.0 removed"},
		{"1.9.0 3.0.0", "1.10.0 3.0.0", "1.9.0 → 1.10.0 raised"},
		{"1.10.0", "1.9.0", "1.10.0 → 1.9.0 lowered"},
		{"1.0.0", "1.0.0", "1.0.0 altered"},
	} {
		if got := render.DescribeChange((Change{From: strings.Fields(c.from), To: strings.Fields(c.to)})); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestALargeChangeFitsOneScreen(t *testing.T) {
	r := largeChangeFixture(2000)
	r.Findings = largeFixture(8).Findings
	for i := range r.Findings {
		r.Findings[i].Existing, r.Findings[i].Blocking = true, false
	}
	out := rendered(t, r, Console, Options{Width: 80})
	if strings.Count(out, "\n") > 24 || !strings.Contains(out, "36 more flagged changes") {
		t.Error(out)
	}
	verbose := rendered(t, r, Console, Options{Verbose: true})
	for _, c := range r.Changes {
		if !strings.Contains(verbose, c.Name+" ") {
			t.Fatalf("--verbose lacks %s", c.Name)
		}
	}
}

func TestWriteReviewIsTheMarkdownsSection(t *testing.T) {
	long := tainted(richFixture(), strings.Repeat("<", 100), "")
	long.Changes, long.Cleared = slices.Repeat(long.Changes, 100), slices.Repeat(long.Cleared, 100)
	for _, r := range []*Report{changeOnlyFixture(), largeChangeFixture(2000), long, cleanFixture()} {
		var section strings.Builder
		if err := markdown.WriteReview(&section, r.value()); err != nil {
			t.Fatal(err)
		}
		isEmpty, whole := section.Len() == 0, rendered(t, r, Markdown, fixtureOptions)
		if isEmpty != (r.Changes == nil) || section.Len() > 16_000 || !strings.Contains(whole, section.String()) {
			t.Errorf("%d bytes:\n%s", section.Len(), section.String())
		}
	}
}
