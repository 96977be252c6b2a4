package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sort"
	"sync"

	"github.com/pierrec/lz4/v4"
)

const (
	maxBlockBytes = 256 << 20
	cachedBlocks  = 64
)

// layout places a table in its file: blocks, then the index, then the filter.
type layout struct {
	offset                    int
	blocks, index, filter     int
	indexSum, filterSum, keys int
}

func (l layout) size() int { return l.blocks + l.index + l.filter }

// checksum leaves out CRC-32's lowest bit, so that it fits an int everywhere.
func checksum(data []byte) int { return int(crc32.ChecksumIEEE(data) >> 1) }

// table reads one source's sorted entries. The manifest has the checksums of the
// index and filter, and the index those of the blocks.
type table struct {
	file io.ReaderAt
	layout
	loadIndex  func() (index, error)
	loadFilter func() (filter, error)

	mutex sync.Mutex
	cache map[int][]byte
}

func openTable(file io.ReaderAt, l layout) *table {
	t := &table{file: file, layout: l, cache: make(map[int][]byte)}
	t.loadIndex = sync.OnceValues(func() (index, error) {
		data, err := t.read("an index", l.blocks, l.index, l.indexSum)
		if err != nil {
			return index{}, err
		}
		return parseIndex(data, l.blocks)
	})
	t.loadFilter = sync.OnceValues(func() (filter, error) {
		if l.filter == 0 {
			return nil, errMalformed
		}
		return t.read("a filter", l.blocks+l.index, l.filter, l.filterSum)
	})
	return t
}

// read returns checked bytes of the table.
func (t *table) read(what string, offset, length, sum int) ([]byte, error) {
	buffer := make([]byte, length)
	if _, err := t.file.ReadAt(buffer, int64(t.offset+offset)); err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", what, err)
	}
	if checksum(buffer) != sum {
		return nil, fmt.Errorf("%s fails its checksum", what)
	}
	return buffer, nil
}

// index is searched where it lies, so opening a table decodes nothing. It holds
// the number of blocks, a slot for each, and then their last keys.
type index struct{ slots, keys []byte }

// The fields of a slot, each a little-endian uint32.
const (
	slotBlockEnd = iota
	slotKeyEnd
	slotSum
	slotBytes = 12
)

func parseIndex(data []byte, blockBytes int) (index, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data))*slotBytes > int64(len(data)-4) {
		return index{}, errMalformed
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))*slotBytes
	x := index{slots: data[4:end], keys: data[end:]}
	for i := range x.len() {
		if x.field(i, slotBlockEnd) < x.field(i-1, slotBlockEnd) || x.field(i, slotKeyEnd) < x.field(i-1, slotKeyEnd) {
			return index{}, errMalformed
		}
	}
	if x.field(x.len()-1, slotBlockEnd) != blockBytes || x.field(x.len()-1, slotKeyEnd) != len(x.keys) {
		return index{}, errMalformed
	}
	return x, nil
}

func (x index) len() int { return len(x.slots) / slotBytes }

func (x index) field(block, field int) int {
	if block < 0 {
		return 0
	}
	return int(binary.LittleEndian.Uint32(x.slots[block*slotBytes+field*4:]))
}

func (x index) lastKey(block int) []byte {
	return x.keys[x.field(block-1, slotKeyEnd):x.field(block, slotKeyEnd)]
}

// find returns the first block that can hold key or a later one.
func (x index) find(key []byte) int {
	return sort.Search(x.len(), func(i int) bool { return bytes.Compare(x.lastKey(i), key) >= 0 })
}

// packed returns a block as it is stored.
func (t *table) packed(x index, block int) ([]byte, error) {
	start := x.field(block-1, slotBlockEnd)
	return t.read("a block", start, x.field(block, slotBlockEnd)-start, x.field(block, slotSum))
}

// block reads a block and expands it. It is stored as its full length and then LZ4's block format.
func (t *table) block(x index, block int) ([]byte, error) {
	packed, err := t.packed(x, block)
	if err != nil {
		return nil, err
	}
	d := decoder{rest: packed}
	size := d.int()
	if size == 0 || size > maxBlockBytes {
		return nil, errMalformed
	}
	data := make([]byte, size)
	if n, err := lz4.UncompressBlock(d.rest, data); err != nil || n != size {
		return nil, errMalformed
	}
	return data, nil
}

func (t *table) cachedBlock(x index, block int) (data []byte, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.cache[block] == nil {
		if len(t.cache) >= cachedBlocks {
			clear(t.cache)
		}
		t.cache[block], err = t.block(x, block)
	}
	return t.cache[block], err
}

// errStop ends a walk early.
var errStop = errors.New("stop")

// walk visits the entries whose keys start with prefix, in order, taking blocks from load.
func (t *table) walk(prefix []byte, load func(index, int) ([]byte, error), visit func(entry) error) error {
	x, err := t.loadIndex()
	if err != nil {
		return err
	}
	for block := x.find(prefix); block < x.len(); block++ {
		data, err := load(x, block)
		if err != nil {
			return err
		}
		for d := (decoder{rest: data}); len(d.rest) > 0; {
			switch e := d.entry(); {
			case d.err != nil || len(e.key) == 0:
				return errMalformed
			case bytes.HasPrefix(e.key, prefix):
				if err := visit(e); errors.Is(err, errStop) {
					return nil
				} else if err != nil {
					return err
				}
			case bytes.Compare(e.key, prefix) > 0:
				return nil
			}
		}
	}
	return nil
}

// scan is a walk over many blocks, which would only churn the cache.
func (t *table) scan(prefix []byte, visit func(entry) error) error {
	return t.walk(prefix, t.block, visit)
}

// get returns the value of key, or nil.
func (t *table) get(key []byte) (value []byte, err error) {
	err = t.walk(key, t.cachedBlock, func(e entry) error {
		if len(e.key) == len(key) {
			value = e.value
		}
		return errStop
	})
	return value, err
}

// check reads every byte of the table and compares it with its checksum.
func (t *table) check() error {
	if _, err := t.loadFilter(); err != nil {
		return err
	}
	x, err := t.loadIndex()
	for block := 0; err == nil && block < x.len(); block++ {
		_, err = t.packed(x, block)
	}
	return err
}
