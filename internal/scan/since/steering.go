package since

import (
	"path"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/review/steering"
	"github.com/fscan-dev/fscan/lockfile"
)

// Steering returns what steers the install of a lockfile unverified, with paths in the repository.
func (c *Comparison) Steering(after *lockfile.Graph) []facts.Notice {
	return c.Base.steering(path.Dir(c.name), c.Before, after)
}

// Steering is the same for a folder that has no lockfile, where a hook could still install something.
func (f *Folder) Steering() []facts.Notice { return f.steering(f.name, nil, nil) }

func (b *Base) steering(dir string, before []*lockfile.Graph, after *lockfile.Graph) []facts.Notice {
	return steering.Review(steering.Change{
		Before: b.Files, After: b.committed.disk, IsCommitted: b.committed.has, Dir: dir, Graph: after, Former: before,
	})
}
