package store

import (
	"bytes"
	"slices"
)

// Change is what to store for one source.
type Change struct {
	Source string
	Status Status
	// Records are added, or replace those with the same id. It may be nil.
	Records *Batch
	// Delete lists ids to remove. The local source is changed only by Replace.
	Delete []string
	// Replace removes every record that is not in Records.
	Replace bool
	// Forget takes the source out of the database, status and all.
	Forget bool
}

// edit is how to get a source's next table: base, which may be nil, with entries applied.
type edit struct {
	base    *table
	entries []entry
	count   int
}

// plan works out what a change really changes.
func (s *Store) plan(c Change) (edit, error) {
	var items []item
	if c.Records != nil {
		items = c.Records.sorted()
	}
	old := s.tables[c.Source]
	unchanged := edit{base: old, count: s.Source(c.Source).Count}
	if old != nil && !c.Replace {
		return unchanged.patch(c.Source, items, c.Delete)
	}
	if old != nil {
		if same, err := old.holdsExactly(items); same || err != nil {
			return unchanged, err
		}
	}
	return edit{entries: entriesOf(items), count: countItems(items)}, nil
}

func (t *table) holdsExactly(items []item) (bool, error) {
	same := true
	err := t.scan([]byte{kindRecord}, func(e entry) error {
		if len(items) == 0 || !bytes.Equal(e.key, items[0].record().key) || !bytes.Equal(e.value, items[0].record().value) {
			same = false
			return errStop
		}
		items = items[1:]
		return nil
	})
	return same && len(items) == 0, err
}

// patch adds the entries of the items that differ from the stored records, and
// deletes those of the records that they replace.
func (e edit) patch(source string, items []item, deleted []string) (edit, error) {
	added, removed := []item(nil), NewBatch(source)
	remove := func(key, replacement []byte) (changed bool, err error) {
		value, err := e.base.get(key)
		if err != nil || value == nil || bytes.Equal(value, replacement) {
			return value == nil, err
		}
		r, err := decodeRecord(beforeSeparator(key[1:]), value)
		removed.Add(&r)
		return true, err
	}
	for _, it := range items {
		if changed, err := remove(it.record().key, it.record().value); err != nil {
			return edit{}, err
		} else if changed {
			added = append(added, it)
		}
	}
	for _, id := range deleted {
		key := recordKey([]byte(id))
		_, kept := slices.BinarySearchFunc(items, key, func(it item, key []byte) int { return bytes.Compare(it.record().key, key) })
		if kept {
			continue
		}
		if _, err := remove(key, nil); err != nil {
			return edit{}, err
		}
	}
	additions := entriesOf(added)
	e.entries = slices.Clip(additions)
	for _, old := range entriesOf(removed.sorted()) {
		if _, kept := slices.BinarySearchFunc(additions, old, compareEntries); !kept {
			e.entries = append(e.entries, entry{key: old.key})
		}
	}
	slices.SortFunc(e.entries, compareEntries)
	e.count += countItems(added) - removed.Count()
	return e, nil
}
