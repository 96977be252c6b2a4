package matcher

import (
	"iter"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// identity is what an entry is taken to be.
type identity struct {
	name, version string
	source        lockfile.Source
}

// Mislabelled reports whether a registry entry's download address names another
// package or version than its label does. Package managers install what is at the address.
func Mislabelled(entry *lockfile.Package) bool {
	if entry.Source != lockfile.Registry || entry.Download.Name == "" {
		return false
	}
	otherVersion := entry.Version != "" && !semver.Same(entry.Version, entry.Download.Version)
	return entry.Download.Name != entry.Name || otherVersion
}

// IsCheckable reports whether advisories can describe anything that an entry may install.
func IsCheckable(entry *lockfile.Package) bool {
	for id := range published(entry) {
		if _, isVersion := semver.ParseLoose(id.version); isVersion {
			return true
		}
	}
	return false
}

// identities yields what an entry may install, and whether only its address says so.
func identities(entry *lockfile.Package) iter.Seq2[identity, bool] {
	return func(yield func(identity, bool) bool) {
		label := identity{entry.Name, entry.Version, entry.Source}
		address := identity{entry.Download.Name, entry.Download.Version, entry.Source}
		switch {
		case address.name == "":
			yield(label, false)
		case entry.Source != lockfile.Registry || entry.Version == "":
			yield(address, true)
		case yield(label, false) && Mislabelled(entry):
			yield(address, true)
		}
	}
}

// published yields those of an entry's identities that advisories can describe. All
// are the registry's, so that a tarball and a registry copy make one result.
func published(entry *lockfile.Package) iter.Seq2[identity, bool] {
	return func(yield func(identity, bool) bool) {
		for id, byAddress := range identities(entry) {
			if (id.source == lockfile.Registry || byAddress) && !yield(identity{id.name, id.version, lockfile.Registry}, byAddress) {
				return
			}
		}
	}
}
