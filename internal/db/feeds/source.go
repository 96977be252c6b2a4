// Package feeds keeps the database up to date from the services that publish advisories:
// [Sync] for `fscan db sync`, and [Refresh] inside a scan.
package feeds

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Config is the world that a sync works in.
type Config struct {
	// Path is the database file.
	Path   string
	Getenv func(string) string
	Now    func() time.Time
	// Log takes progress and warnings; Terminal says that it can show a progress bar.
	Log      io.Writer
	Terminal bool
	// Version is fscan's own, for the User-Agent header.
	Version string
	// Limbo opts in to the limbo source.
	Limbo bool

	// The rest matters only to Refresh.

	// Packages returns the names in the scan, and is nil if there is no scan. It reads
	// every lockfile, so it is called at most once, and only if the names are needed.
	Packages func() []string
	// Required and MaxAge are as the scan judges sources. Data that would be stale
	// gets the time it needs.
	Required []string
	MaxAge   time.Duration
	// Urgent is set for a scan that must know of malware reported minutes ago.
	Urgent bool
	// Online, if it is not nil, takes the place of the osv source.
	Online *Online

	// Tests shorten the HTTP client's waits and the time budget of a scan.
	patience httpclient.Options
	budget   time.Duration
	// They also stand in for the two addresses that kev has while its variable is unset.
	kevAddress, kevMirror string
}

func (c Config) packages() []string {
	if c.Packages == nil {
		return nil
	}
	return c.Packages()
}

// address returns the value of an address variable, or else the service's own.
func (c Config) address(variable, fallback string) string {
	if value := strings.TrimSpace(c.Getenv(variable)); value != "" {
		return strings.TrimRight(value, "/")
	}
	return fallback
}

// Failure is a source that could not be brought up to date.
type Failure struct {
	Source string
	Err    error
}

// A source is one service that advisories, or rows about CVE ids, come from.
// Sources run side by side; those that record.Enriches run after the others.
type source struct {
	name string
	// fetch returns what has changed. With an error, the update is dropped unless it
	// is Partial. In a scan, ctx ends when the source's time does, unless it has its ownClock.
	fetch    func(ctx context.Context, t *task) (update, error)
	ownClock bool
}

// task is what a source has to work with during one sync.
type task struct {
	Config
	Client *httpclient.Client
	// InScan is set for a refresh inside a scan, and not for db sync.
	InScan bool
	// Forced is set by --refresh, and Stale if the scan would find this source too old or absent.
	Forced, Stale bool
	// Time is how long this source may take, or 0 for as long as it needs.
	Time time.Duration
	// State is the State of the last update that was stored: nil at first, and after
	// the records were repaired or replaced by an import.
	State []byte
	// Stored returns this source's records as the database holds them, sorted by id.
	Stored func() ([]record.Record, error)

	// CVEs, for an enriching source, holds the CVE ids that the baseline and the
	// stored advisories have. Rows about other ids are dropped when stored.
	CVEs map[string]bool
	// NewCVEs says that CVEs is not what it was at this source's last complete sync,
	// so a reply that has not changed may still hold rows that are now needed.
	NewCVEs bool

	// store is the database, for a source too large for Stored.
	store *store.Store
}

// update is what a source wants stored. Its zero value means "nothing new".
// Records equal to the stored ones cost nothing: the file is not rewritten.
type update struct {
	// Records are added, or replace the stored ones with the same ID. For an enriching
	// source they are rows: ID is the CVE id, with Aliases, Exploited or EPSS.
	Records []record.Record
	// Delete lists the IDs of stored records to remove.
	Delete []string
	// Replace removes every stored record that is not in Records.
	Replace bool
	// State is handed to the next task; nil keeps the old state.
	State []byte
	// Newest is the date of the newest record that the service has; zero keeps the old one.
	Newest time.Time
	// Partial stores the update, even beside an error, without counting as a
	// successful sync: the source keeps its date, and db sync does not exit 0.
	Partial bool
	// Note is shown by db sync and db status until the next update, as in "12
	// repositories not looked at yet".
	Note string

	// batch stands in for Records when there are too many to hold as values.
	batch *store.Batch
	// soon lets the next scan try again at once, since a failed attempt got somewhere.
	soon bool
}

// sources returns every source that can be synced, in the order they are shown.
func sources() []source {
	return []source{
		{name: record.OSV, fetch: fetchOSV, ownClock: true},
		{name: record.CVE, fetch: fetchCVE},
		{name: record.GitHub, fetch: fetchGitHub, ownClock: true},
		{name: record.Limbo, fetch: fetchLimbo},
		{name: record.Node, fetch: fetchNode},
		{name: record.EUVD, fetch: fetchEUVD},
		{name: record.KEV, fetch: fetchKEV},
		{name: record.EPSS, fetch: fetchEPSS},
	}
}

// Names returns the names of the sources that can be synced.
func Names() []string {
	return lists.Map(sources(), func(s source) string { return s.name })
}

// joinNotes joins those that are not empty.
func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}
