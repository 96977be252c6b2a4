package since

import (
	"maps"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/lockfile"
)

// Review tells how the packages of after differ from the ref's. after is nil for a lockfile
// that the change removes. file is its name in the report.
func (c *Comparison) Review(after *lockfile.Graph, file string, p policy.Policy, inquiry *review.Inquiry) ([]facts.Change, []facts.Notice) {
	changes, problems := review.Compare(review.Input{
		Before: c.Before, After: after, Path: file, Inquiry: inquiry,
		KnownHosts: func() review.Hosts {
			known := review.Hosts{}
			for _, host := range slices.Concat(p.Registries(), c.Base.hosts()) {
				known.Add(host)
			}
			known.AddSettings(c.Base.Files, path.Dir(c.name))
			return known
		},
	})
	for i := range changes {
		changes[i].Blocking = len(changes[i].Flags) > 0 && p.Summary().Review == policy.ReviewBlock
	}
	return changes, problems
}

// readHosts lists the hosts that any of the ref's scanned lockfiles downloads from.
func (b *Base) readHosts() []string {
	known := review.Hosts{}
	for name := range b.scanned {
		if g, err := inventory.Read(b.Files, name); err == nil {
			known.AddLockfile(g)
		}
	}
	return slices.Collect(maps.Keys(known))
}
