package store

// filter is a Bloom filter over the packages and withdrawn ids of a table, so that
// most names are ruled out without reading a block.
type filter []byte

const (
	filterProbes = 7
	// With 16 bits a key, about one absent name in 1,400 passes.
	filterBytesPerKey = 2
)

func newFilter(keys int) filter { return make(filter, max(keys*filterBytesPerKey, 64)) }

// holds reports whether the filter still works well with this many keys.
func (f filter) holds(keys int) bool { return keys*filterBytesPerKey <= len(f)+len(f)/4 }

func (f filter) add(hash uint64) {
	for range filterProbes {
		at, bit := f.probe(&hash)
		f[at] |= bit
	}
}

func (f filter) mayHave(hash uint64) bool {
	for range filterProbes {
		if at, bit := f.probe(&hash); f[at]&bit == 0 {
			return false
		}
	}
	return true
}

func (f filter) probe(hash *uint64) (at uint64, bit byte) {
	*hash = *hash*6364136223846793005 + 1442695040888963407
	return (*hash >> 32) * uint64(len(f)) >> 32, 1 << (*hash >> 29 & 7)
}

// subjectHash is FNV-1a of a key up to its separator. It is part of the format.
func subjectHash[T string | []byte](kind byte, subject T) uint64 {
	const prime = 1099511628211
	hash := (14695981039346656037 ^ uint64(kind)) * prime
	for i := 0; i < len(subject) && subject[i] != separator; i++ {
		hash = (hash ^ uint64(subject[i])) * prime
	}
	return hash
}
