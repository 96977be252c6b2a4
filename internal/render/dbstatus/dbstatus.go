// Package dbstatus is the output of `fscan db status`.
package dbstatus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Status is the JSON of db status.
type Status struct {
	SchemaVersion int            `json:"schemaVersion"`
	Path          string         `json:"path"`
	Exists        bool           `json:"exists"`
	Sources       []sourceStatus `json:"sources"`
	Imports       []local.Stored `json:"imports"`
}

type sourceStatus struct {
	Name       string    `json:"name"`
	Advisories int       `json:"advisories"`
	UpdatedAt  time.Time `json:"updatedAt,omitzero"`
	Error      string    `json:"error,omitempty"`
	Note       string    `json:"note,omitempty"`
}

// Read describes the database at path, which need not exist, or the baseline alone for "builtin".
func Read(path string) (*Status, error) {
	s := new(store.Store)
	if path != record.Builtin {
		var err error
		if s, err = store.OpenOrEmpty(path); err != nil {
			return nil, err
		}
		defer s.Close()
	}
	// A status that looks well must not come from a file that scans would refuse.
	if err := s.Check(); err != nil {
		return nil, err
	}
	status := &Status{SchemaVersion: 1, Path: path, Exists: s.Exists(), Sources: []sourceStatus{
		{Name: record.Builtin, Advisories: baseline.Count(), UpdatedAt: baseline.Date()},
	}}
	for _, source := range s.Sources() {
		status.Sources = append(status.Sources, sourceStatus{
			Name: source.Name, Advisories: source.Count, UpdatedAt: source.UpdatedAt.Truncate(time.Second),
			Error: source.Error, Note: source.Note,
		})
	}
	var err error
	status.Imports, err = local.Imports(s)
	return status, err
}

// Lines returns the status for a terminal.
func (status *Status) Lines(now time.Time) []string {
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if status.Exists || status.Path == record.Builtin {
		say("Database: %s", status.Path)
	} else {
		say("There is no database at %s yet; fscan db sync makes it.", status.Path)
	}
	const row = "%-8s  %9s  %s"
	say("")
	say(row, "SOURCE", "RECORDS", "UPDATED")
	for _, s := range status.Sources {
		count := plaintext.Number(s.Advisories)
		if s.Name == record.Snapshot {
			count = "" // the snapshot's records are counted under their own sources
		}
		say(row, s.Name, count, describeUpdate(s.UpdatedAt, now))
		if s.Error != "" {
			say(row, "", "", "last error: "+s.Error)
		}
		if s.Note != "" {
			say(row, "", "", s.Note)
		}
	}
	unsynced := slices.DeleteFunc(record.Sources(), func(name string) bool {
		optional := name == record.Limbo || name == record.Local
		return optional || slices.ContainsFunc(status.Sources, func(s sourceStatus) bool { return s.Name == name })
	})
	if status.Exists && len(unsynced) > 0 {
		say("")
		say("Never synced: %s.", strings.Join(unsynced, ", "))
	}

	const shown = 20
	if len(status.Imports) > 0 {
		say("")
		say("Imports in local (fscan db remove NAME takes one out):")
	}
	for _, i := range status.Imports[:min(len(status.Imports), shown)] {
		say("  %s: %s", i.Name, plaintext.Count(i.Records, "record"))
	}
	if more := len(status.Imports) - shown; more > 0 {
		say("  and %s more, which --format json lists", plaintext.Number(more))
	}
	return lines
}

func describeUpdate(at, now time.Time) string {
	var ago string
	switch age := now.Sub(at); {
	case at.IsZero():
		return "never"
	case age < -time.Hour:
		ago = "in the future"
	case age >= time.Minute:
		ago = plaintext.Duration(age) + " ago"
	}
	return fmt.Sprintf("%s (%s)", at.UTC().Format("2006-01-02 15:04 UTC"), cmp.Or(ago, "just now"))
}
