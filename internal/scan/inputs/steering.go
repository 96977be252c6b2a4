package inputs

import (
	"path/filepath"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/paths"
)

// fromRepository gives the report's paths to problems that have those of the repository of t.
func (s *Selection) fromRepository(t *target, problems []facts.Notice) []facts.Notice {
	for i, problem := range problems {
		// The user may have reached the folder through a link.
		name, _ := filepath.Rel(paths.Resolved(t.dir), filepath.Join(t.ref.Root, problem.Path))
		problems[i].Path = s.options.Relative(filepath.Join(t.dir, name))
	}
	return problems
}
