package store

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Batch collects records for one source. It holds them encoded, in a fraction of
// the memory that they take as values.
type Batch struct {
	source string
	items  []item
}

// item is all the entries of one record, the whole record first.
type item struct {
	entries []byte
	counts  bool
}

func (it item) record() entry { return (&decoder{rest: it.entries}).entry() }

// NewBatch returns a batch that starts with these records.
func NewBatch(source string, records ...record.Record) *Batch {
	b := &Batch{source: source}
	for i := range records {
		b.Add(&records[i])
	}
	return b
}

// Add adds a record. Of two with one id, the later is kept.
func (b *Batch) Add(r *record.Record) {
	b.items = append(b.items, item{entries: encodeEntries(b.source, r), counts: counts(b.source, r)})
}

// Append adds the records of another batch for the same source.
func (b *Batch) Append(other *Batch) { b.items = append(b.items, other.items...) }

func (it item) head() Head {
	h, _ := it.record().head() // Add encoded it
	return h
}

// Heads returns the head of each record.
func (b *Batch) Heads() iter.Seq[Head] {
	return func(yield func(Head) bool) {
		for _, it := range b.items {
			if !yield(it.head()) {
				return
			}
		}
	}
}

// DeleteFunc takes out the records for which unwanted is true.
func (b *Batch) DeleteFunc(unwanted func(Head) bool) {
	b.items = slices.DeleteFunc(b.items, func(it item) bool { return unwanted(it.head()) })
}

// Newest returns the latest time of modification. One in the future counts only if all are.
func (b *Batch) Newest(now time.Time) time.Time {
	var past, future time.Time
	for h := range b.Heads() {
		if record.InFuture(h.Modified, now) {
			future = h.Modified
		} else if h.Modified.After(past) {
			past = h.Modified
		}
	}
	return cmp.Or(past, future)
}

// Count returns the number of live advisories or rows.
func (b *Batch) Count() int { return countItems(b.items) }

func countItems(items []item) int {
	return lists.Count(items, func(it item) bool { return it.counts })
}

// sorted returns the items in key order, one for each key.
func (b *Batch) sorted() []item {
	compare := func(a, b item) int { return bytes.Compare(a.record().key, b.record().key) }
	slices.SortStableFunc(b.items, compare)
	slices.Reverse(b.items)
	b.items = slices.CompactFunc(b.items, func(a, b item) bool { return compare(a, b) == 0 })
	slices.Reverse(b.items)
	return b.items
}

// entriesOf returns the entries of items, in key order.
func entriesOf(items []item) []entry {
	entries := make([]entry, 0, 2*len(items))
	for _, it := range items {
		for d := (decoder{rest: it.entries}); len(d.rest) > 0; {
			entries = append(entries, d.entry())
		}
	}
	slices.SortFunc(entries, compareEntries)
	return slices.CompactFunc(entries, func(a, b entry) bool { return compareEntries(a, b) == 0 })
}
