package store

import (
	"encoding/binary"
	"errors"
	"math"
	"time"
)

var errMalformed = errors.New("an entry is malformed")

// encoder appends the values that every part of the format is made of.
type encoder []byte

func (e *encoder) uint(n uint64)   { *e = binary.AppendUvarint(*e, n) }
func (e *encoder) int(n int)       { e.uint(uint64(n)) }
func (e *encoder) float(f float64) { e.uint(math.Float64bits(f)) }

func (e *encoder) bytes(b []byte) {
	e.int(len(b))
	*e = append(*e, b...)
}

func (e *encoder) string(s string) {
	e.int(len(s))
	*e = append(*e, s...)
}

func (e *encoder) strings(list []string) {
	e.int(len(list))
	for _, s := range list {
		e.string(s)
	}
}

// time spends one byte on an unknown time.
func (e *encoder) time(t time.Time) {
	if t.IsZero() {
		e.uint(0)
		return
	}
	e.int(t.Nanosecond() + 1)
	*e = binary.AppendVarint(*e, t.Unix())
}

// decoder reads what encoder wrote. After a fault it returns zero values and
// err is set, so callers check once, at the end.
type decoder struct {
	rest []byte
	err  error
	// maxElements, unless it is 0, bounds the elements of all the lists that are read.
	elements, maxElements int
}

func (d *decoder) fail() { d.rest, d.err = nil, errMalformed }

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) int() int {
	n := d.uint()
	if n > math.MaxInt32 {
		d.fail()
		return 0
	}
	return int(n)
}

// count reads the length of something that follows, at a byte or more an element.
func (d *decoder) count() int {
	n := d.uint()
	if n > uint64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.count()
	b := d.rest[:n:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) float() float64 { return math.Float64frombits(d.uint()) }
func (d *decoder) string() string { return string(d.bytes()) }

func (d *decoder) strings() []string { return decodeList(d, (*decoder).string) }

func decodeList[T any](d *decoder, element func(*decoder) T) []T {
	n := d.count()
	if d.elements += n; d.maxElements > 0 && d.elements > d.maxElements {
		d.fail()
	}
	if n == 0 || d.err != nil {
		return nil
	}
	list := make([]T, 0, min(n, 1024))
	for len(list) < n && d.err == nil {
		list = append(list, element(d))
	}
	return list
}

func (d *decoder) time() time.Time {
	nanos := d.int()
	if nanos == 0 {
		return time.Time{}
	}
	seconds, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail()
		return time.Time{}
	}
	d.rest = d.rest[size:]
	return time.Unix(seconds, int64(nanos-1)).UTC()
}
