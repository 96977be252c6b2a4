package local

import (
	"fmt"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Tally counts OSV's records. Malware reports are 97% of them, and would hide the loss
// of all the rest, so those are counted apart too.
type Tally struct{ all, flaws int }

// Add counts one record.
func (t *Tally) Add(id string) {
	t.all++
	if !record.IsMAL(id) {
		t.flaws++
	}
}

// CheckShrink refuses to lose much of the source at once, which is more likely a fault
// of a service, a mirror or a file than news. The error's text lacks its subject.
func (t Tally) CheckShrink(next Tally) error {
	check := func(before, after int, noun string) error {
		if lost := before - after; lost > 20 && lost > before/4 {
			return fmt.Errorf("has %s where the database has %s, so the old data is kept",
				plaintext.Count(after, noun), plaintext.Number(before))
		}
		return nil
	}
	if err := check(t.all, next.all, "record"); err != nil {
		return err
	}
	return check(t.flaws, next.flaws, "non-malware record")
}

// CheckReplacement applies CheckShrink to a change, from the file called name, that replaces osv.
func CheckReplacement(s *store.Store, name string, c store.Change) error {
	if c.Source != record.OSV {
		return nil
	}
	var stored, next Tally
	if _, err := s.Heads(record.OSV, func(h store.Head) bool { stored.Add(h.ID); return false }); err != nil {
		return err
	}
	for h := range c.Records.Heads() {
		next.Add(h.ID)
	}
	if err := stored.CheckShrink(next); err != nil {
		return fmt.Errorf("%s %w; to replace source osv all the same, run `fscan db remove --source osv` first", name, err)
	}
	return nil
}
