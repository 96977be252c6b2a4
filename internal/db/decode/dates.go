package decode

import (
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Time reads the forms of ISO 8601 that services and people write. A time with
// no zone is UTC. One that cannot be read is unknown, and no reason to lose an advisory.
func Time(text string) time.Time {
	if t, err := time.Parse(time.RFC3339, text); err == nil || text == "" {
		return t.UTC()
	}
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "UTC"), "GMT")
	text = strings.ReplaceAll(strings.Replace(strings.TrimSpace(text), " ", "T", 1), " ", "")
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				return t.UTC()
			}
		}
	}
	return time.Time{}
}

// UndatedNote tells of the advisories among records whose date of publication is
// missing or could not be read. It is "" if there are none.
func UndatedNote(records []record.Record) string {
	count := lists.Count(records, func(r record.Record) bool {
		return r.Published.IsZero() && !r.Withdrawn && len(r.Affected) > 0 && !record.IsListed(r.ID)
	})
	if count == 0 {
		return ""
	}
	return "no readable date of publication for " + plaintext.Count(count, "advisory") + ", which --as-of therefore never leaves out"
}
