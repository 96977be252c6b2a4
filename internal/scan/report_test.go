package scan

import (
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
)

func TestChangesThatBringMalwareAreMarked(t *testing.T) {
	malware := func(name string, existing bool) facts.Finding {
		return facts.Finding{Package: facts.Package{Name: name, Version: "1.0.0"}, Advisory: facts.Advisory{Malware: true}, Existing: existing}
	}
	changes := []facts.Change{
		{Name: "new", To: []string{"1.0.0"}},
		{Name: "old", From: []string{"1.0.0"}, To: []string{"1.0.0", "2.0.0"}},
		{Name: "new", To: []string{"1.0.0"}, Lockfile: "other/yarn.lock"},
	}
	markMalware(changes, []facts.Finding{malware("new", false), malware("old", true)})
	if !changes[0].Malware || changes[1].Malware || changes[2].Malware {
		t.Errorf("got %+v", changes)
	}
}
