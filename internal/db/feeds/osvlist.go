package feeds

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	// maxListBytes is seven times the list of 2026.
	maxListBytes = 64 << 20
	// headStep is how much of the list a routine refresh asks for at a time: about a week of
	// changes. Past longestHead it reads all.
	headStep, longestHead = 64 << 10, 1 << 20
	// listOverlap is how far a routine refresh reads past the newest record that it knows,
	// since a record can be exported well after it was modified.
	listOverlap = 24 * time.Hour
	// The list is sorted as text, so within one second its order means nothing.
	listPrecision = micros(time.Second / time.Microsecond)
)

// errFarLonger says that the database holds only a part of OSV, as after the import of some other
// zip. The head of the list would not bring the rest.
var errFarLonger = errors.New("the list is far longer than the database")

// micros is a time of modification in microseconds, the finest that OSV keeps.
type micros int64

func microsOf(t time.Time) micros { return micros(t.UnixMicro()) }
func (m micros) time() time.Time  { return time.UnixMicro(int64(m)).UTC() }

// osvList is the ids and times in modified_id.csv, in its head, or in the export.
type osvList struct {
	modified map[string]micros
	tally    local.Tally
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
		l.tally.Add(id)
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
	var head []byte
	var edition string
	for len(head) < longestHead {
		request := httpclient.Request{ETag: etag, Offset: int64(len(head)), Length: int64(max(headStep, len(head)/4))}
		reply, err := getList(ctx, t, request)
		if httpclient.HasStatus(err, http.StatusRequestedRangeNotSatisfiable) {
			break // it ends just here, or has been replaced by a shorter one
		} else if err != nil || reply.NotModified() {
			return nil, err
		}
		// The list is written anew every 15 minutes, and parts of two do not fit together.
		_, size, _ := strings.Cut(reply.Header.Get("Content-Range"), "/")
		if len(head) == 0 {
			edition = reply.Header.Get("ETag") + size
		} else if edition != reply.Header.Get("ETag")+size {
			break
		}
		if reply.Status != http.StatusPartialContent {
			head = nil
		}
		head = append(head, reply.Body...)
		list, err := listFrom(t, reply, head, int64(len(head)) < request.Offset+request.Length)
		if err != nil || list.whole {
			return list, err
		}
		if !list.unsorted && list.oldest < microsOf(since.time().Add(-listOverlap)) {
			return list, checkLength(t, list, len(head), size)
		}
	}
	return readWholeList(ctx, t, etag)
}

// checkLength returns errFarLonger if the unread part of a list of size bytes has twice the stored records.
func checkLength(t *task, head *osvList, read int, size string) error {
	total, _ := strconv.Atoi(size) // 0 if the server does not say
	bytesPerLine := read / len(head.modified)
	if unread := (total - read) / bytesPerLine; unread > 2*t.store.Source(record.OSV).Count {
		return errFarLonger
	}
	return nil
}

// readWholeList returns nil if etag is still current.
func readWholeList(ctx context.Context, t *task, etag string) (*osvList, error) {
	bar := newProgress(t.Config, megabytes, 0, -1)
	defer bar.close()
	reply, err := getList(ctx, t, httpclient.Request{ETag: etag, Progress: bar})
	if err != nil || reply.NotModified() {
		return nil, err
	}
	return listFrom(t, reply, reply.Body, true)
}

func getList(ctx context.Context, t *task, request httpclient.Request) (*httpclient.Response, error) {
	request.URL, request.MaxBytes = osvAddress(t, "modified_id.csv"), maxListBytes
	reply, err := t.Client.Get(ctx, request)
	if httpclient.HasStatus(err, http.StatusNotFound) {
		err = fmt.Errorf("%w; a mirror must serve that list and each record beside all.zip, "+
			"or else use `fscan db import` with the zip", err)
	}
	return reply, err
}

// listFrom parses data, which ends with reply. If it is not whole, its last line may not be either.
func listFrom(t *task, reply *httpclient.Response, data []byte, whole bool) (*osvList, error) {
	if !whole {
		data = data[:bytes.LastIndexByte(data, '\n')+1]
	}
	list, err := parseOSVList(string(data), t.Now())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", httpclient.Redact(reply.URL), err)
	}
	list.whole, list.etag = whole, reply.Header.Get("ETag")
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
