package feeds

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// world is a machine with a stand-in for every service.
type world struct {
	*machine
	*feedtest.Services
}

func newWorld(t *testing.T) *world {
	services := feedtest.NewServices(t)
	w := &world{newMachine(t, services.Env), services}
	w.clock = time.Now() // GitHub's stand-in dates its limits by the real one.
	return w
}

// pass lets time go by, for the client and for the services' limits.
func (w *world) pass(d time.Duration) {
	w.clock = w.clock.Add(d)
	w.CVE.NVD.Change(func() { w.CVE.Used = 0 })
	if d >= time.Hour {
		w.GitHub.Change(func() { w.GitHub.Used = 0 })
	}
}

// try syncs one source a minute later.
func (w *world) try(name string) Outcome {
	w.t.Helper()
	w.pass(time.Minute)
	return w.trySync(name)
}

// sync syncs the sources, or all, a minute later, and requires success.
func (w *world) sync(names ...string) {
	w.t.Helper()
	w.pass(time.Minute)
	outcomes, err := Sync(w.t.Context(), w.Config, names)
	if err != nil || slices.ContainsFunc(outcomes, func(o Outcome) bool { return !o.Complete }) {
		w.t.Fatalf("sync: %+v, %v", outcomes, err)
	}
}

// withID returns a package's advisories that have an id.
func (w *world) withID(name, id string) []advisories.Advisory {
	w.t.Helper()
	return slices.DeleteFunc(w.lookup(name), func(a advisories.Advisory) bool { return a.ID != id && !slices.Contains(a.Aliases, id) })
}

// one returns the only advisory of a package that has an id.
func (w *world) one(name, id string) advisories.Advisory {
	w.t.Helper()
	found := w.withID(name, id)
	if len(found) != 1 {
		w.t.Fatalf("%s has %d advisories with the id %s: %+v", name, len(found), id, found)
	}
	return found[0]
}

func (w *world) none(name, id string) {
	w.t.Helper()
	if found := w.withID(name, id); len(found) > 0 {
		w.t.Fatalf("%s still has %+v", name, found)
	}
}

// ghsaNumber returns a GHSA id for a number below 10,000.
func ghsaNumber(n int) string { return fmt.Sprintf("GHSA-fxfx-fxfx-%04d", n) }

func packagesOf(names ...string) func() []string { return func() []string { return names } }
