package main

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/usage"
)

func TestListsWhatHasNoRuleMostFindingsFirst(t *testing.T) {
	finding := func(lockfile, name, id string, aliases ...string) facts.Finding {
		return facts.Finding{Lockfile: lockfile, Package: facts.Package{Name: name}, Advisory: facts.Advisory{ID: id, Aliases: aliases}}
	}
	var list strings.Builder
	covered := writeWanted(&list, []facts.Finding{
		finding("a", "rare", "X-1"),
		finding("a", "common", "X-2"), finding("a", "common", "X-2"), finding("b", "common", "X-2"),
		finding("a", "@fastify/cors", "X-3", "CVE-2026-120215"),
	}, usage.BuiltinRules())
	if want := "id\tpackage\tfindings\tlockfiles\nX-2\tcommon\t3\t2\nX-1\trare\t1\t1\n"; list.String() != want || covered != 1 {
		t.Errorf("rules cover %d, and the list is:\n%s", covered, &list)
	}
}
