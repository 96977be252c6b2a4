package fix

import (
	"context"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// prefetchParents asks at once about the parents that would be looked up one after another:
// those whose range is too narrow, or unknown, as in pnpm's lockfile.
func (s *solver) prefetchParents(ctx context.Context, id manager.PackageID, to string) {
	var names []string
	for _, d := range s.edgesTo(id) {
		admits, _ := spec.Parse(d.Spec).Admits(to)
		if parent := s.idAt(d.From); !d.Direct && s.has(parent) && (d.Spec == "" || !admits) {
			names = append(names, parent.Name)
		}
	}
	s.registry.Prefetch(ctx, names)
}
