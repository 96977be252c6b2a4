package local

import (
	"fmt"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// nodeFile is Node.js's index of flaws, or its release schedule.
type nodeFile struct {
	records []record.Record
	// saved is the file's own date, since it holds none.
	saved time.Time
}

func (f nodeFile) isSchedule() bool { return record.IsNodeLine(f.records[0].ID) }

func (im *importer) addNodeFile(path string, file nodeFile) {
	result := Imported{Path: path, Source: record.Node, Count: len(file.records), IsSchedule: file.isSchedule()}
	if now := im.Now(); file.saved.After(now) {
		file.saved = now
	}
	if !file.isSchedule() {
		result.Date = file.saved.UTC()
	}
	im.nodeFiles, im.imported = append(im.nodeFiles, file), append(im.imported, result)
}

// replaceNode puts each of Node.js's files in place of its last edition, and keeps the other.
func (im *importer) replaceNode(s *store.Store) error {
	if len(im.nodeFiles) == 0 {
		return nil
	}
	for _, c := range im.replaced {
		if c.Source == record.Node {
			return fmt.Errorf("a snapshot and Node.js's own files would both replace source %s; import one after the other", record.Node)
		}
	}
	stored, err := s.Records(record.Node)
	if err != nil {
		return err
	}
	records, status := stored, store.Status{UpdatedAt: s.Source(record.Node).UpdatedAt}
	for _, file := range im.nodeFiles {
		records = record.WithNodeFile(records, file.records)
		if !file.isSchedule() {
			status.UpdatedAt = file.saved.UTC()
		}
	}
	im.replaced = append(im.replaced, store.Change{
		Source: record.Node, Status: status, Records: store.NewBatch(record.Node, records...), Replace: true,
	})
	return CheckNodeShrink(stored, records)
}

// CheckNodeShrink applies Tally.CheckShrink to the source node.
func CheckNodeShrink(stored, next []record.Record) error {
	if err := (Tally{all: len(stored)}).CheckShrink(Tally{all: len(next)}); err != nil {
		return fmt.Errorf("the new data on Node.js %w; to accept it, run `fscan db remove --source node` first", err)
	}
	return nil
}
