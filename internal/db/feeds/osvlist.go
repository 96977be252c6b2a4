package feeds

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	// maxListBytes is seven times the list of 2026.
	maxListBytes = 64 << 20
	// listOverlap is how far a routine refresh reads past the newest record that it knows,
	// since a record can be exported well after it was modified.
	listOverlap = 24 * time.Hour
	// The list is sorted as text, so within one second its order means nothing.
	listPrecision = micros(time.Second / time.Microsecond)
)

// headSizes are the lengths of the list's start that a routine refresh tries in turn.
// The first holds about a week of changes.
var headSizes = [...]int64{64 << 10, 256 << 10, 1 << 20}

// micros is a time of modification in microseconds, the finest that OSV keeps.
type micros int64

func microsOf(t time.Time) micros { return micros(t.UnixMicro()) }
func (m micros) time() time.Time  { return time.UnixMicro(int64(m)).UTC() }

// osvList is the ids and times in modified_id.csv, in its head, or in the export.
type osvList struct {
	modified map[string]micros
	// newest leaves out times in the future, which are mistakes.
	newest, oldest micros
	// whole says that it was read to its end. A server may still have cut it short.
	whole    bool
	unsorted bool
	etag     string
}

func newOSVList(size int) *osvList {
	return &osvList{modified: make(map[string]micros, size), oldest: math.MaxInt64}
}

func (l *osvList) add(id string, modified, now time.Time) {
	at := microsOf(modified)
	if _, repeated := l.modified[id]; !repeated {
		l.modified[id] = at
	}
	l.unsorted = l.unsorted || at-listPrecision > l.oldest
	l.oldest = min(l.oldest, at)
	if !record.InFuture(modified, now) {
		l.newest = max(l.newest, at)
	}
}

// listOfExport lists an export. A zip cannot be cut short unnoticed, so it reaches back for ever.
func listOfExport(records *store.Batch, now time.Time) *osvList {
	list := newOSVList(records.Count())
	for h := range records.Heads() {
		list.add(h.ID, h.Modified, now)
	}
	list.whole, list.oldest = true, math.MinInt64
	return list
}

// readListHead reads the list back to before since. It returns nil if etag is still current.
func readListHead(ctx context.Context, t *task, etag string, since micros) (*osvList, error) {
	for _, size := range headSizes {
		list, err := readList(ctx, t, httpclient.Request{ETag: etag, First: size})
		if list == nil || list.whole || !list.unsorted && list.oldest < microsOf(since.time().Add(-listOverlap)) {
			return list, err
		}
	}
	return readWholeList(ctx, t, etag)
}

// readWholeList returns nil if etag is still current.
func readWholeList(ctx context.Context, t *task, etag string) (*osvList, error) {
	bar := newProgress(t.Config, megabytes, 0, -1)
	defer bar.close()
	return readList(ctx, t, httpclient.Request{ETag: etag, Progress: bar})
}

func readList(ctx context.Context, t *task, request httpclient.Request) (*osvList, error) {
	request.URL, request.MaxBytes = osvAddress(t, "modified_id.csv"), maxListBytes
	reply, err := t.Client.Get(ctx, request)
	if httpclient.HasStatus(err, http.StatusNotFound) {
		return nil, fmt.Errorf("%w; a mirror must serve that list and each record beside all.zip, "+
			"or else use `fscan db import` with the zip", err)
	} else if err != nil || reply.NotModified() {
		return nil, err
	}
	text := string(reply.Body)
	if reply.HasMore {
		text = text[:strings.LastIndexByte(text, '\n')+1]
	}
	list, err := parseOSVList(text, t.Now())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", httpclient.Redact(request.URL), err)
	}
	list.whole, list.etag = !reply.HasMore, reply.Header.Get("ETag")
	return list, nil
}

func parseOSVList(text string, now time.Time) (*osvList, error) {
	const shortestLine = len("2026-01-01T00:00:00Z,MAL-2026-1\n")
	list := newOSVList(len(text) / shortestLine)
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		when, id, _ := strings.Cut(line, ",")
		modified, err := time.Parse(time.RFC3339, when)
		if err != nil || id == "" {
			return nil, fmt.Errorf("line %d is not a time and an id", number)
		}
		list.add(id, modified, now)
	}
	if len(list.modified) == 0 {
		return nil, errors.New("it lists no records")
	}
	return list, nil
}
