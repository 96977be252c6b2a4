package report

import (
	"slices"
	"strings"
	"testing"
)

// workflowCommands returns each command's level and properties, and its decoded message.
func workflowCommands(out string) (heads, messages []string) {
	for line := range strings.Lines(out) {
		if rest, isCommand := strings.CutPrefix(line, "::"); isCommand {
			head, message, _ := strings.Cut(rest, "::")
			heads, messages = append(heads, head), append(messages, strings.NewReplacer("%0A", "\n", "%25", "%").Replace(message))
		}
	}
	return heads, messages
}

func TestGitHubAnnotatesOnlyWhatTheChangeBrings(t *testing.T) {
	heads, messages := workflowCommands(rendered(t, fullFixture(), GitHub, fixtureOptions))
	want := []string{
		"error file=package-lock.json,line=22,title=colour-utlis@1.0.0%3A 1 finding (1 critical)",
		"error file=web/yarn.lock,line=88,title=fscan%3A the scan is incomplete",
		"error file=package-lock.json,line=21,title=@acme/proxy@11.6.2%3A 2 findings (1 high%2C 1 medium)",
		"warning title=fscan%3A warning",
		"warning file=package-lock.json,line=19,title=tiny-glob@0.2.0%3A 1 finding (1 low)",
		"warning file=package-lock.json,line=22,title=fresh-router@2.0.0%3A 1 early warning (1 critical)",
		"notice title=fscan%3A this change alters the policy",
	}
	if !slices.Equal(heads, want) {
		t.Fatalf("got\n%s", strings.Join(heads, "\n"))
	}
	if !strings.HasPrefix(messages[2], "Upgrade @acme/proxy to 11.6.6. Run: npm install @acme/proxy@11.6.6\n") {
		t.Errorf("message %q", messages[2])
	}
}

func TestGitHubStaysWithinLimitsAndLosesNothing(t *testing.T) {
	r := largeFixture(200)
	for i := range r.Findings[:80] {
		f := &r.Findings[i]
		f.Lockfile, f.Package = "package-lock.json", r.Findings[0].Package
	}
	r.Findings[199].Advisory.Malware = true
	r.Complete, r.Problems = false, slices.Repeat(fullFixture().Problems, 12)
	out := rendered(t, r, GitHub, fixtureOptions)
	heads, messages := workflowCommands(out)
	if len(heads) != 10 || !strings.Contains(heads[0], "incomplete") || !strings.Contains(heads[3], "package-49@") ||
		!strings.Contains(heads[9], "34 more errors") {
		t.Errorf("got\n%s", strings.Join(heads, "\n"))
	}
	for _, message := range messages {
		if len(message) > 4096 {
			t.Errorf("a message has %d bytes", len(message))
		}
	}
	for _, f := range r.Findings {
		if !strings.Contains(out, f.Advisory.ID) {
			t.Errorf("%s is lost", f.Advisory.ID)
		}
	}
}
