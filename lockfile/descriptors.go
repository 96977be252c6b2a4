package lockfile

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// A request that has no entry is compared with at most maxNamesakes descriptors
// or resolutions of its name, and tied to at most maxGuesses entries.
const (
	maxNamesakes = 256
	maxGuesses   = 32
)

// descriptor is a request, by which both Yarn formats key their entries.
type descriptor struct{ name, spec string }

type answer struct {
	descriptor
	to, line int
	used     bool
}

// descriptorIndex finds the entry that answers a request.
type descriptorIndex struct {
	answers   []answer
	positions map[descriptor]int
	// byName is built when a request first goes unanswered.
	byName map[string][]int
}

func newDescriptorIndex(entries int) *descriptorIndex {
	size := entries * 3 / 2
	return &descriptorIndex{answers: make([]answer, 0, size), positions: make(map[descriptor]int, size)}
}

// add returns the earlier answer, if d has one, and then changes nothing.
func (x *descriptorIndex) add(d descriptor, to, line int) *answer {
	if i, ok := x.positions[d]; ok {
		return &x.answers[i]
	}
	x.positions[d] = len(x.answers)
	x.answers = append(x.answers, answer{descriptor: d, to: to, line: line})
	return nil
}

// addKey adds one descriptor of an entry's key, which no other entry may have.
func (x *descriptorIndex) addKey(d descriptor, to, line int) error {
	if earlier := x.add(d, to, line); earlier != nil && earlier.to != to {
		return doctree.DuplicateKey(request(d.name, d.spec), earlier.line, line)
	}
	return nil
}

func (x *descriptorIndex) find(name, spec string) int {
	i, ok := x.positions[descriptor{name, spec}]
	if !ok {
		return none
	}
	x.answers[i].used = true
	return x.answers[i].to
}

// has is find without counting the entry as used. A nil index has nothing.
func (x *descriptorIndex) has(name, spec string) bool {
	if x == nil {
		return false
	}
	_, ok := x.positions[descriptor{name, spec}]
	return ok
}

// named returns the positions in answers of the descriptors with that name.
func (x *descriptorIndex) named(name string) []int {
	if x.byName == nil {
		x.byName = make(map[string][]int, len(x.answers))
		for i, a := range x.answers {
			if len(x.byName[a.name]) < maxNamesakes {
				x.byName[a.name] = append(x.byName[a.name], i)
			}
		}
	}
	return x.byName[name]
}

// namesakes returns the entries with a descriptor of that name: those that no
// request has used, if there are any, and otherwise all.
func (x *descriptorIndex) namesakes(name string) (entries []int, unused bool) {
	for _, unused = range []bool{true, false} {
		for _, i := range x.named(name) {
			if a := x.answers[i]; (!unused || !a.used) && len(entries) < maxGuesses && !slices.Contains(entries, a.to) {
				entries = append(entries, a.to)
			}
		}
		if len(entries) > 0 {
			break
		}
	}
	return entries, unused
}

// doubtNamesakes keeps from being Dev the entries that a production dependency
// with no entry of its own may stand for.
func (b *builder) doubtNamesakes(index *descriptorIndex, d declaration) {
	if d.kind == Development {
		return
	}
	for _, i := range index.named(d.name) {
		b.Packages[index.answers[i].to].Scope = Unknown
	}
}
