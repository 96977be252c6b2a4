package feeds

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const maxSnapshotBytes = 256 << 20

func (c Config) snapshotURL() string { return strings.TrimSpace(c.Getenv("FSCAN_SNAPSHOT_URL")) }

func (s *syncer) syncSnapshot(ctx context.Context) error {
	stored := s.writer.Source(record.Snapshot).Status
	allowed := s.budget
	if !s.inScan || s.lacksData(s.writer.Store) {
		allowed = 0
	}
	fetchCtx, cancel := withTime(ctx, allowed)
	defer cancel()
	snapshot, state, err := s.fetchSnapshot(fetchCtx, string(stored.State))
	if snapshot != nil {
		if err = s.checkSnapshot(snapshot); err != nil {
			snapshot = nil
		}
	}
	status := s.attempted(stored, err, ctx.Err() != nil)
	if err == nil {
		status.UpdatedAt, status.State = status.AttemptedAt, []byte(state)
	}
	s.outcomes = append(s.outcomes, Outcome{Source: record.Snapshot, Complete: err == nil, Err: err})
	changes := []store.Change{{Source: record.Snapshot, Status: status}}
	if snapshot == nil {
		return s.writer.Commit(changes...)
	}

	localChanges, err := local.FollowTeam(s.writer.Store, snapshot)
	if err != nil {
		return err
	}
	for _, c := range snapshot.Changes {
		s.outcomes = append(s.outcomes, Outcome{Source: c.Source, Complete: true, Note: cmp.Or(c.Status.Note, frozenNote(c.Status))})
	}
	return s.writer.Commit(slices.Concat(changes, snapshot.Changes, localChanges)...)
}

// checkSnapshot holds a snapshot's osv to the rules of a sync, and notes its newest record.
func (s *syncer) checkSnapshot(snapshot *store.Snapshot) error {
	for i, c := range snapshot.Changes {
		if err := local.CheckReplacement(s.writer.Store, "the snapshot", c); err != nil {
			return err
		}
		if c.Source == record.OSV {
			snapshot.Changes[i].Status.Newest = c.Records.Newest(s.Now())
		}
	}
	return nil
}

// fetchSnapshot returns no snapshot if the one in use is current. state ties an ETag
// to its address.
func (s *syncer) fetchSnapshot(ctx context.Context, state string) (*store.Snapshot, string, error) {
	request := httpclient.Request{URL: s.snapshotURL(), MaxBytes: maxSnapshotBytes}
	name := httpclient.Redact(request.URL)
	tag := digest([]string{name})
	if etag, same := strings.CutPrefix(state, tag); same {
		request.ETag = etag
	}
	if token := strings.TrimSpace(s.Getenv("FSCAN_SNAPSHOT_TOKEN")); token != "" {
		request.Secret = map[string]string{"Authorization": "Bearer " + token}
	}
	// GitHub's API sends a release's asset, and not a description of it, only for this.
	request.Header = map[string]string{"Accept": "application/octet-stream"}
	if !hasMainData(s.writer.Store) {
		fmt.Fprintf(s.Log, "Downloading the advisory snapshot from %s to %s.\n", name, s.Path)
	}
	reply, err := s.client.Get(ctx, request)
	if httpclient.HasStatus(err, http.StatusUnauthorized) || httpclient.HasStatus(err, http.StatusForbidden) {
		return nil, "", fmt.Errorf("%w; check FSCAN_SNAPSHOT_TOKEN", err)
	} else if err != nil {
		return nil, "", err
	}
	if reply.NotModified() {
		return nil, state, nil
	}
	snapshot, err := local.ReadSnapshot(name, bytes.NewReader(reply.Body))
	return snapshot, tag + reply.Header.Get("ETag"), err
}
