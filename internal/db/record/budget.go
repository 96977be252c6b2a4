package record

import (
	"errors"
	"sync/atomic"
)

// ErrOverBudget says that an input has more in it than is read at once.
var ErrOverBudget = errors.New("it holds more advisory data than fscan reads at once")

// Budget bounds the memory that the records of one input take. The input's size does
// not, since a few bytes can stand for a large value. It is safe for concurrent use.
type Budget struct {
	left atomic.Int64
	// overhead is what a record costs its holder besides its content.
	overhead int
}

// NewStoredBudget is for records that are encoded as they are read, as those of OSV's export are.
func NewStoredBudget() *Budget { return newBudget(320<<20, 100) }

// NewLocalBudget is for records that are held as values, as those of the local source are.
func NewLocalBudget() *Budget { return newBudget(128<<20, 700) }

// NewSnapshotBudget is for the local records of a snapshot, which may hold what many imports added.
func NewSnapshotBudget() *Budget { return newBudget(1<<30, 700) }

func newBudget(bytes int64, overhead int) *Budget {
	b := &Budget{overhead: overhead}
	b.left.Store(bytes)
	return b
}

// Spend takes a record's share, or returns ErrOverBudget.
func (b *Budget) Spend(r *Record) error {
	described := len(r.Summary) + len(r.URL) + len(r.Vector) + len(r.Severity) + sizeOf(r.Aliases) + sizeOf(r.Linked) + sizeOf(r.CWEs)
	// For each package the database repeats the id and, but for a malware report, what describes it.
	repeated := len(r.ID) + len(r.Origin)
	cost := int64(b.overhead + repeated + described + len(r.Details))
	if !IsMAL(r.ID) {
		repeated += described
	}
	for i := range r.Affected {
		cost += int64(repeated + r.Affected[i].size())
	}
	if b.left.Add(-cost) < 0 {
		return ErrOverBudget
	}
	return nil
}

// stringBytes is what a string takes besides its text.
const stringBytes = 16

func sizeOf(texts []string) int {
	size := 0
	for _, text := range texts {
		size += stringBytes + len(text)
	}
	return size
}

func (a *Affected) size() int {
	size := 6*stringBytes + 2*len(a.Package) + sizeOf(a.Versions)
	for _, r := range a.Ranges {
		size += 4*stringBytes + len(r.From) + len(r.To) + len(r.Fixed)
	}
	for _, u := range a.Unreadable {
		size += 3*stringBytes + len(u.Text) + sizeOf(u.Patched)
	}
	return size
}
