package feeds

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/decode/rangetext"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	limboURL           = "https://limbo.watch/feed/all.zip"
	limboLargestRecord = 16 << 20
	limboLargestFeed   = 2 << 30
	// limboGrace is how long a record outlives its place in the feed. It leaves
	// when GitHub reviews it, and must not vanish before OSV has brought it.
	limboGrace = 7 * 24 * time.Hour
	// limboStale is the age at which Limbowatch's own client distrusts the feed.
	limboStale = 3 * 24 * time.Hour
)

func limboSource() source {
	return source{name: record.Limbo, fetch: fetchLimbo, skip: func(cfg Config, _ bool) string {
		if !cfg.Limbo {
			return "it is read only with --early-warnings"
		}
		return ""
	}}
}

type limboState struct {
	ETag  string
	Built time.Time `json:",omitzero"`
	// Left holds when each stored record was first missed from the feed.
	Left map[string]time.Time
}

func fetchLimbo(ctx context.Context, j *job) (update, error) {
	state := loadState[limboState](j)
	reply, err := j.Client.Get(ctx, httpclient.Request{URL: j.address("FSCAN_LIMBO_URL", limboURL), ETag: state.ETag, MaxBytes: 512 << 20})
	if err != nil {
		return update{}, err
	}
	var u update
	if !reply.NotModified() {
		var unreadable int
		if u.Records, unreadable, err = readLimboFeed(ctx, reply.Body); err != nil {
			return update{}, fmt.Errorf("the feed from Limbowatch cannot be read: %w", err)
		}
		if unreadable > 0 {
			u.Note = plaintext.Count(unreadable, "record") + " could not be read"
		}
		if state.Left, err = leftTheFeed(j, u.Records, state.Left); err != nil {
			return update{}, err
		}
		state.ETag = reply.Header.Get("ETag")
		state.Built, _ = http.ParseTime(reply.Header.Get("Last-Modified")) // Zero means unknown.
	}
	for id, since := range state.Left {
		if j.Now().Sub(since) > limboGrace {
			u.Delete = append(u.Delete, id)
			delete(state.Left, id)
		}
	}
	if !state.Built.IsZero() && j.Now().Sub(state.Built) > limboStale {
		u.Note = "the feed has not been rebuilt since " + state.Built.Format(time.DateOnly)
	}
	u.State = saveState(state)
	return u, nil
}

// leftTheFeed dates the stored records that the feed no longer has.
func leftTheFeed(j *job, feed []record.Record, known map[string]time.Time) (map[string]time.Time, error) {
	stored, err := j.Stored()
	left := make(map[string]time.Time, len(stored))
	for _, r := range stored {
		if left[r.ID] = known[r.ID]; left[r.ID].IsZero() {
			left[r.ID] = j.Now()
		}
	}
	for _, r := range feed {
		delete(left, r.ID)
	}
	return left, err
}

// readLimboFeed returns the feed's npm records, and counts those that made no sense.
func readLimboFeed(ctx context.Context, feed []byte) (records []record.Record, unreadable int, err error) {
	archive, err := zip.NewReader(bytes.NewReader(feed), int64(len(feed)))
	if err != nil {
		return nil, 0, err
	}
	var expanded uint64
	read := 0
	for _, file := range archive.File {
		if !strings.HasSuffix(file.Name, ".json") {
			continue
		}
		if expanded += file.UncompressedSize64; file.UncompressedSize64 > limboLargestRecord || expanded > limboLargestFeed {
			return nil, 0, fmt.Errorf("it is too large at %q", file.Name)
		}
		data, err := readZipEntry(file)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, 0, err
		}
		r, err := recordFromLimbo(data)
		if err != nil {
			unreadable++
			continue
		}
		if read++; len(r.Affected) > 0 {
			records = append(records, r)
		}
	}
	if read == 0 {
		return nil, 0, errors.New("it holds no advisories")
	}
	return records, unreadable, nil
}

func readZipEntry(file *zip.File) ([]byte, error) {
	entry, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	return io.ReadAll(entry)
}

// limboExtras is what Limbowatch adds to an OSV record.
type limboExtras struct {
	Specific struct {
		Limbowatch struct {
			Severity lenient[string]   `json:"severity"`
			CWEs     lenient[[]string] `json:"cwe_ids"`
		} `json:"limbowatch"`
	} `json:"database_specific"`
	Affected []struct {
		Specific struct {
			Range     lenient[string] `json:"vulnerable_version_range"`
			Patched   lenient[string] `json:"patched_versions"`
			NameValid lenient[*bool]  `json:"name_valid"`
		} `json:"database_specific"`
	} `json:"affected"`
}

func recordFromLimbo(data []byte) (record.Record, error) {
	r, err := recordFromOSV(data)
	if err != nil || len(r.Affected) == 0 {
		return r, err
	}
	var core osvCore
	var extras limboExtras
	if err := errors.Join(decodeLeniently(data, &core), decodeLeniently(data, &extras)); err != nil {
		return record.Record{}, err
	}
	if findGHSAID(r.ID) != r.ID {
		return record.Record{}, errors.New("its id is not a GHSA id")
	}
	r.Reviewed, r.Affected = false, nil
	r.Severity, r.CWEs = severityLabel(extras.Specific.Limbowatch.Severity.value), extras.Specific.Limbowatch.CWEs.value
	for i := range core.Affected {
		entry, raw := &core.Affected[i], extras.Affected[i].Specific
		valid := entry.Package.Name != "" && (raw.NameValid.value == nil || *raw.NameValid.value)
		switch {
		case !valid || !strings.EqualFold(entry.Package.Ecosystem, "npm"):
		case len(entry.Ranges)+len(entry.Versions) == 0:
			rangetext.Add(r.Entry(entry.Package.Name), raw.Range.value, raw.Patched.value)
		default:
			a := r.Entry(entry.Package.Name)
			before := len(a.Ranges)
			addOSVVersions(a, entry)
			rangetext.NameFixes(a.Ranges[before:], raw.Patched.value)
		}
	}
	return r, nil
}
