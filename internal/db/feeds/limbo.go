package feeds

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	limboURL = "https://limbo.watch/osv/npm/all.zip"
	// limboGrace is how long a record outlives its place in the feed. It leaves
	// when GitHub reviews it, and must not vanish before OSV has brought it.
	limboGrace = 7 * 24 * time.Hour
	// limboStale is the age at which Limbowatch's own client distrusts the feed.
	limboStale = 3 * 24 * time.Hour
)

type limboState struct {
	ETag  string
	Built time.Time `json:",omitzero"`
	// Left holds when each stored record was first missed from the feed.
	Left map[string]time.Time
}

func fetchLimbo(ctx context.Context, t *task) (update, error) {
	state := loadState[limboState](t.State)
	reply, err := t.Client.Get(ctx, httpclient.Request{URL: t.address("FSCAN_LIMBO_URL", limboURL), ETag: state.ETag, MaxBytes: 128 << 20})
	if err != nil {
		return update{}, err
	}
	var u update
	if !reply.NotModified() {
		var unreadable int
		if u.Records, unreadable, err = decode.LimboFeed(ctx, reply.Body); err != nil {
			return update{}, fmt.Errorf("the feed from Limbowatch cannot be read: %w", err)
		}
		if unreadable > 0 {
			u.Note = plaintext.Count(unreadable, "record") + " could not be read"
		}
		if state.Left, err = leftTheFeed(t, u.Records, state.Left); err != nil {
			return update{}, err
		}
		state.ETag = reply.Header.Get("ETag")
		state.Built, _ = http.ParseTime(reply.Header.Get("Last-Modified")) // Zero means unknown.
	}
	for id, since := range state.Left {
		if t.Now().Sub(since) > limboGrace {
			u.Delete = append(u.Delete, id)
			delete(state.Left, id)
		}
	}
	if !state.Built.IsZero() && t.Now().Sub(state.Built) > limboStale {
		u.Note = "the feed has not been rebuilt since " + state.Built.Format(time.DateOnly)
	}
	u.State = saveState(state)
	return u, nil
}

// leftTheFeed dates the stored records that the feed no longer has.
func leftTheFeed(t *task, feed []record.Record, known map[string]time.Time) (map[string]time.Time, error) {
	stored, err := t.Stored()
	left := make(map[string]time.Time, len(stored))
	for _, r := range stored {
		if left[r.ID] = known[r.ID]; left[r.ID].IsZero() {
			left[r.ID] = t.Now()
		}
	}
	for _, r := range feed {
		delete(left, r.ID)
	}
	return left, err
}
