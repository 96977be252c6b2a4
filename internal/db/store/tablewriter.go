package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/pierrec/lz4/v4"
)

const blockBytes = 8 << 10

// tableWriter writes entries in key order. Write errors stay in out until it is flushed.
type tableWriter struct {
	out         *bufio.Writer
	layout      layout
	slots, keys []byte
	hashes      []uint64

	block           encoder
	lastKey, packed []byte
	compressor      lz4.Compressor
}

func (w *tableWriter) add(e entry) {
	if e.key[0] != kindRecord {
		w.hashes = append(w.hashes, subjectHash(e.key[0], e.key[1:]))
	}
	w.keep(e)
}

// keep adds an entry that the filter already has.
func (w *tableWriter) keep(e entry) {
	w.block.entry(e.key, e.value)
	w.lastKey = append(w.lastKey[:0], e.key...)
	if len(w.block) >= blockBytes {
		w.flush()
	}
}

func (w *tableWriter) flush() {
	if len(w.block) > 0 {
		w.packed = binary.AppendUvarint(w.packed[:0], uint64(len(w.block)))
		w.packed = slices.Grow(w.packed, lz4.CompressBlockBound(len(w.block)))
		n, _ := w.compressor.CompressBlock(w.block, w.packed[len(w.packed):cap(w.packed)]) // it fails only for lack of room
		w.packed = w.packed[:len(w.packed)+n]
		w.addPacked(w.packed, w.lastKey, checksum(w.packed))
		w.block = w.block[:0]
	}
}

func (w *tableWriter) addPacked(packed, lastKey []byte, sum int) {
	_, _ = w.out.Write(packed)
	w.layout.blocks += len(packed)
	w.keys = append(w.keys, lastKey...)
	for _, field := range [...]int{slotBlockEnd: w.layout.blocks, slotKeyEnd: len(w.keys), slotSum: sum} {
		w.slots = binary.LittleEndian.AppendUint32(w.slots, uint32(field))
	}
}

// finish writes the index, and a filter that extends base if there is one.
func (w *tableWriter) finish(base filter) layout {
	w.flush()
	if base == nil {
		base = newFilter(len(w.hashes))
	}
	for _, hash := range w.hashes {
		base.add(hash)
	}
	x := slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(w.slots)/slotBytes)), w.slots, w.keys)
	_, _ = w.out.Write(x)
	_, _ = w.out.Write(base)
	w.layout.keys += len(w.hashes)
	w.layout.index, w.layout.indexSum = len(x), checksum(x)
	w.layout.filter, w.layout.filterSum = len(base), checksum(base)
	return w.layout
}

// writeTable writes old, which may be nil, with the sorted changes applied. Blocks
// that no change touches are copied still compressed, which makes a refresh cheap.
func writeTable(out *bufio.Writer, old *table, changes []entry) (layout, error) {
	w := &tableWriter{out: out}
	var x index
	var base filter
	keep := w.add
	if old != nil {
		var err error
		if x, err = old.loadIndex(); err != nil {
			return layout{}, err
		}
		oldFilter, err := old.loadFilter()
		if err != nil {
			return layout{}, err
		}
		// A filter that has filled up is built anew, from every block.
		if len(changes) == 0 || oldFilter.holds(old.keys+len(changes)) {
			base, keep, w.layout.keys = slices.Clone(oldFilter), w.keep, old.keys
		}
	}
	apply := func() {
		if changes[0].value != nil {
			w.add(changes[0])
		}
		changes = changes[1:]
	}
	tookIn := false
	for block := range x.len() {
		touched := len(changes) > 0 && bytes.Compare(changes[0].key, x.lastKey(block)) <= 0
		// A small remainder takes in the next block, so that blocks do not fragment.
		remainder := len(w.block) > 0 && len(w.block) < blockBytes/4 && !tookIn
		tookIn = remainder
		if base != nil && !touched && !remainder {
			packed, err := old.packed(x, block)
			if err != nil {
				return layout{}, err
			}
			w.flush()
			w.addPacked(packed, x.lastKey(block), x.field(block, slotSum))
			continue
		}
		data, err := old.block(x, block)
		if err != nil {
			return layout{}, err
		}
		for d := (decoder{rest: data}); len(d.rest) > 0; {
			e := d.entry()
			if d.err != nil || len(e.key) == 0 {
				return layout{}, errMalformed
			}
			replaced := false
			for len(changes) > 0 && compareEntries(changes[0], e) <= 0 {
				replaced = compareEntries(changes[0], e) == 0
				apply()
			}
			if !replaced {
				keep(e)
			}
		}
	}
	for len(changes) > 0 {
		apply()
	}
	return w.finish(base), nil
}
