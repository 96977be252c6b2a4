package review

import (
	"iter"
	"slices"

	"github.com/fscan-dev/fscan/lockfile"
)

// entry is one entry of a lockfile that is not the project's own code.
type entry struct {
	*lockfile.Package
	graph *lockfile.Graph
	index int
	// direct is set if the project or a workspace declares it.
	direct bool
}

func entriesOf(g *lockfile.Graph) iter.Seq[entry] {
	direct := make([]bool, len(g.Packages))
	for _, root := range g.Roots {
		for _, d := range g.Packages[root].Dependencies {
			direct[d.To] = true
		}
	}
	return func(yield func(entry) bool) {
		for i := range g.Packages {
			if p := &g.Packages[i]; p.Source != lockfile.Workspace && !yield(entry{p, g, i, direct[i]}) {
				return
			}
		}
	}
}

// isPublished reports whether e is a registry's package, asked for by name or by address.
// A committed archive is not, whatever it holds.
func (e entry) isPublished() bool {
	return e.Source == lockfile.Registry || (e.Download.Name != "" && e.host() != localFile)
}

// isExternal reports whether e is asked for as a git repository or an archive.
func (e entry) isExternal() bool { return e.Source == lockfile.Git || e.Source == lockfile.Tarball }

// isPacked reports whether e comes inside another package's archive, which answers for
// it. The mark alone is no proof: npm downloads a marked entry that has an address.
func (e entry) isPacked() bool { return e.Bundled && e.Download.Address == "" && len(e.Hashes) == 0 }

// name is the label's, unless e was asked for by a registry's address.
func (e entry) name() string {
	if e.isExternal() && e.isPublished() {
		return e.Download.Name
	}
	return e.Name
}

func (e entry) version() string {
	if e.Version == "" || (e.isExternal() && e.isPublished()) {
		return e.Download.Version
	}
	return e.Version
}

// target returns the real name of what one of e's dependencies installs.
func (e entry) target(d lockfile.Dependency) string { return e.graph.Packages[d.To].Name }

// isUntouched is the quick answer for the many entries that a change leaves alone.
// One without a hash never is, since the registry settings may have moved it.
func isUntouched(old, e entry) bool {
	sameLabel := old.Version == e.Version && old.Source == e.Source && old.InstallScript == e.InstallScript
	sameContent := old.Download == e.Download && len(e.Hashes) > 0 && slices.Equal(old.Hashes, e.Hashes)
	return sameLabel && sameContent && slices.EqualFunc(old.Dependencies, e.Dependencies, func(a, b lockfile.Dependency) bool {
		return a.Kind == b.Kind && old.target(a) == e.target(b)
	})
}

// release tells one thing to install from another of the same name.
type release struct {
	version string
	source  lockfile.Source
	// address is set for git and tarballs, where the version is only a claim.
	address string
}

func (c *comparison) releaseOf(e entry) release {
	switch {
	case e.isPublished(), e.Source == lockfile.JSR:
		return release{e.version(), e.Source, ""}
	case c.sameFormat:
		return release{e.version(), e.Source, e.Download.Address}
	case e.isExternal():
		// Formats spell addresses in their own ways, and one's repository is another's archive.
		return release{source: lockfile.Git}
	}
	return release{source: e.Source}
}
