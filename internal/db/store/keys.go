package store

import (
	"bytes"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// A source's table holds three kinds of entry. A record's NAME is its id, with
// "\x00" and its origin in the local source, where two imports may hold one id.
const (
	// "p" PACKAGE "\x00" NAME: a live record, cut down to what a scan needs for that
	// package. For malware reports, which are many and seldom hit, the value is empty.
	kindPackage = 'p'
	// "r" NAME: the whole record.
	kindRecord = 'r'
	// "w" ID "\x00" NAME: a withdrawn record, which may name no package. The value is empty.
	kindWithdrawn = 'w'
)

const separator = 0

// entry is a key and its value. In a list of changes, a nil value deletes the key.
type entry struct{ key, value []byte }

func compareEntries(a, b entry) int { return bytes.Compare(a.key, b.key) }

func (d *decoder) entry() entry { return entry{key: d.bytes(), value: d.bytes()} }

func (e *encoder) entry(key, value []byte) {
	e.bytes(key)
	e.bytes(value)
}

func beforeSeparator(b []byte) []byte {
	if i := bytes.IndexByte(b, separator); i >= 0 {
		return b[:i]
	}
	return b
}

func recordKey(name []byte) []byte { return append([]byte{kindRecord}, name...) }

func indexKey(kind byte, subject, name string) []byte {
	return []byte(string(kind) + subject + "\x00" + name)
}

// encodeEntries returns all of r's entries, the whole record first.
func encodeEntries(source string, r *record.Record) []byte {
	name := r.ID
	if source == record.Local {
		name += "\x00" + r.Origin
	}
	var out, value encoder
	value.record(r)
	out.entry(recordKey([]byte(name)), value)
	if r.Withdrawn {
		out.entry(indexKey(kindWithdrawn, r.ID, name), nil)
		return out
	}
	for i := range r.Affected {
		value = value[:0]
		if !record.IsMAL(r.ID) {
			short := *r
			short.Details, short.Affected = "", r.Affected[i:i+1]
			value.record(&short)
		}
		out.entry(indexKey(kindPackage, r.Affected[i].Package, name), value)
	}
	return bytes.Clone(out) // without the room that it grew
}

// counts reports whether r is one of the advisories, or rows, that a source has.
func counts(source string, r *record.Record) bool {
	return !r.Withdrawn && (len(r.Affected) > 0 || record.Enriches(source))
}
