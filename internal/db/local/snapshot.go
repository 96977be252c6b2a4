package local

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// teamPrefix marks the imports that came from FSCAN_SNAPSHOT_URL. They follow it, so
// they can leave again, while the user's own never do.
const teamPrefix = "snapshot:"

// ForgetSnapshot goes with any other change to the synced sources: once they differ
// from the team's snapshot, its ETag no longer vouches for them.
func ForgetSnapshot() store.Change { return store.Change{Source: record.Snapshot, Forget: true} }

// ReadSnapshot reads a snapshot that holds advisories. name is for errors.
func ReadSnapshot(name string, r io.Reader) (*store.Snapshot, error) {
	snapshot, err := store.ReadSnapshot(name, r)
	if err != nil {
		return nil, err
	}
	hasAdvisories := func(c store.Change) bool { return !record.Enriches(c.Source) && c.Records.Count() > 0 }
	if len(snapshot.Local) == 0 && !slices.ContainsFunc(snapshot.Changes, hasAdvisories) {
		return nil, fmt.Errorf("the snapshot %s holds no advisories; run `fscan db sync` before `fscan db export`", name)
	}
	for i := range snapshot.Changes {
		// The publisher's date says when it synced, and not that its mirror was still updating.
		if c := &snapshot.Changes[i]; c.Source == record.OSV {
			c.Status.Newest = c.Records.Newest(c.Status.UpdatedAt)
		}
	}
	return snapshot, nil
}

// FollowTeam returns the changes that put a snapshot's local records in place of those from the one before.
func FollowTeam(s *store.Store, snapshot *store.Snapshot) ([]store.Change, error) {
	local, err := loadLocal(s)
	if err != nil {
		return nil, err
	}
	local.removeIf(func(origin string) bool { return strings.HasPrefix(origin, teamPrefix) })
	for _, r := range snapshot.Local {
		r.Origin = teamPrefix + strings.TrimPrefix(r.Origin, teamPrefix)
		local.add(r, snapshot.LocalAt)
	}
	return local.changes(), nil
}
