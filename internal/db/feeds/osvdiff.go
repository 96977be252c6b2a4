package feeds

import (
	"fmt"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// osvDiff is how the database differs from a list.
//
// A cache may serve an old list, and a server may cut one short. So a list says nothing
// about records newer than its first line or older than its last. Between those, a record
// that it lacks is gone if the list is newer than any seen before. If it is not, the
// record may only have been exported late, and its own file decides.
type osvDiff struct {
	// changed holds the listed time of each record that is new or differs.
	changed map[string]micros
	// floor holds the stored time of records that an older copy must not replace.
	floor map[string]micros
	// ahead holds the records that are newer in the database than in the list.
	ahead map[string]bool
	// gone are to be deleted, and doubtful too if their files are.
	gone, doubtful []string
	// newer and older count the unlisted records that lie outside the list.
	newer, older int
}

// compareWithStore refuses a whole list that lacks much of the database. seen is the
// newest time in any earlier list. The list's map, of 230,000 ids, becomes the result's changed.
func compareWithStore(t *task, list *osvList, seen micros) (*osvDiff, error) {
	d := &osvDiff{changed: list.modified, floor: map[string]micros{}, ahead: map[string]bool{}}
	isNewest, now := list.newest > seen, t.Now()
	var stored local.Tally
	_, err := t.store.Heads(record.OSV, func(h store.Head) bool {
		at, future := microsOf(h.Modified), record.InFuture(h.Modified, now)
		listedAt, isListed := list.modified[h.ID]
		pastList := at > list.newest && !future
		if !pastList || isListed {
			stored.Add(h.ID)
		}
		// The source has moved a date back, and not merely served an old list.
		corrected := listedAt < at-listPrecision && (future || isNewest && !pastList)
		wellInside := at-listPrecision > list.oldest && at+listPrecision < list.newest
		switch {
		case isListed && corrected:
		case isListed && listedAt > at:
			if !future {
				d.floor[h.ID] = at
			}
		case isListed:
			delete(d.changed, h.ID)
			if listedAt < at {
				d.ahead[h.ID] = true
			}
		case future: // it would head the list if it still had that date
			d.doubtful = append(d.doubtful, h.ID)
		case !list.whole:
		case pastList:
			d.newer++
		case at < list.oldest:
			d.older++
		case isNewest && wellInside:
			d.gone = append(d.gone, h.ID)
		default:
			d.doubtful, d.floor[h.ID] = append(d.doubtful, h.ID), at
		}
		return false
	})
	if err != nil || !list.whole {
		return d, err
	}
	if err := stored.CheckShrink(list.tally); err != nil {
		return nil, fmt.Errorf("the service %w; if that is right, run `fscan db remove --source osv` and sync again", err)
	}
	return d, nil
}

// note says what was removed, and what was kept though the list lacks it.
func (d *osvDiff) note(removed int) string {
	var notes []string
	if removed > 0 {
		notes = append(notes, "removed "+plaintext.Count(removed, "record")+" that OSV no longer has")
	}
	if d.newer > 0 {
		notes = append(notes, "kept "+plaintext.Count(d.newer, "record")+" newer than OSV's list, which may have come from a cache")
	}
	if d.older > 0 {
		notes = append(notes, "kept "+plaintext.Count(d.older, "record")+" older than the end of OSV's list, which may have been cut short")
	}
	return joinNotes(notes...)
}
