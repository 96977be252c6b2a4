package lockfile

import "slices"

// WeakerThan reports whether a package manager would prefer other's algorithm to
// h's. One that it does not know is the weakest.
func (h Hash) WeakerThan(other Hash) bool {
	return slices.Index(weakestFirst, h.Algorithm) < slices.Index(weakestFirst, other.Algorithm)
}
