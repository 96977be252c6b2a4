package review

import (
	"strings"

	"github.com/fscan-dev/fscan/lockfile"
)

// hashSet holds the hashes of some entries.
type hashSet struct {
	hashes     map[lockfile.Hash]bool
	algorithms map[string]bool
	// weakest is the weakest hash that any entry was checked by.
	weakest lockfile.Hash
	// gap is set if some entry had no hash.
	gap bool
}

func (s *hashSet) add(hashes []lockfile.Hash) {
	if len(hashes) == 0 {
		s.gap = true
		return
	}
	if s.hashes == nil {
		s.hashes, s.algorithms, s.weakest = map[lockfile.Hash]bool{}, map[string]bool{}, hashes[0]
	}
	if hashes[0].WeakerThan(s.weakest) {
		s.weakest = hashes[0]
	}
	for _, h := range hashes {
		s.hashes[h], s.algorithms[h.Algorithm] = true, true
	}
}

// vouchesFor reports whether s has every hash that a package manager would accept
// for an entry: it checks only the strongest algorithm, and takes any digest of it.
// So "sha1-old sha512-new" and "sha512-old sha512-new" both prove nothing.
func (s *hashSet) vouchesFor(hashes []lockfile.Hash) bool {
	for _, h := range hashes {
		if h.Algorithm == hashes[0].Algorithm && !s.hashes[h] {
			return false
		}
	}
	return len(hashes) > 0
}

// contradicts reports whether one of hashes differs from those of its algorithm in s.
// So does a new hash that no manager can read: npm then checks nothing, and pnpm
// throws the whole lockfile away.
func (s *hashSet) contradicts(hashes []lockfile.Hash) bool {
	if len(hashes) > 0 && isUnreadable(hashes[0]) && !s.hashes[hashes[0]] {
		return true
	}
	for _, h := range hashes {
		if s.algorithms[h.Algorithm] && !s.hashes[h] {
			return true
		}
	}
	return false
}

// integrity is the kind of all Subresource Integrity hashes, which are of the
// published archive. Each cacheKey of Berry's is a kind of its own.
const integrity = "integrity"

func kindOf(h lockfile.Hash) string {
	if strings.HasPrefix(h.Algorithm, "yarn-") {
		return h.Algorithm
	}
	return integrity
}

func isUnreadable(h lockfile.Hash) bool {
	return kindOf(h) == integrity && !(lockfile.Hash{}).WeakerThan(h)
}

// weakens reports whether hashes check less than each of the entries in old did.
func (c *comparison) weakens(old *hashSet, hashes []lockfile.Hash) bool {
	if old.gap || old.hashes == nil {
		return false
	}
	kind := kindOf(old.weakest)
	if len(hashes) > 0 {
		return kind == integrity && kindOf(hashes[0]) == integrity && hashes[0].WeakerThan(old.weakest)
	}
	// Which entries Berry leaves without a checksum depends on its version.
	if c.hashKind != "" || kind == "" {
		return kind == c.hashKind
	}
	if c.After.Format == lockfile.Berry {
		return kind != integrity
	}
	return kind == integrity
}
