package inputs

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
)

// Choose returns the part of g that Options.Workspaces chooses, or nil if it has none of them.
// g is the graph of in, or one that stood in its place.
func (in *Input) Choose(g *lockfile.Graph) *lockfile.Graph {
	names := in.selection.options.Workspaces
	if len(names) == 0 || in.Kind == Program {
		return g
	}
	roots := slices.DeleteFunc(slices.Clone(g.Roots), func(root int) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return in.isCalled(g.Packages[root].Name, g.Packages[root].Dir, name) })
	})
	if len(roots) == 0 {
		return nil
	}
	return g.Only(roots)
}

// isCalled reports whether a value of --workspace is a workspace's name, or its folder
// relative to the lockfile or to the working directory.
func (in *Input) isCalled(name, dir, value string) bool {
	absolute := filepath.Join(filepath.Dir(in.File()), dir)
	return name == value || dir == path.Clean(filepath.ToSlash(value)) || absolute == in.selection.options.Absolute(value)
}

// noteWorkspaces keeps in o what checkWorkspaces needs of the graph of in.
func (o *outline) noteWorkspaces(in *Input, values []string) {
	for _, root := range in.Whole.Roots {
		p := &in.Whole.Packages[root]
		o.workspaces = append(o.workspaces, strings.Clone(p.Name))
		for _, value := range values {
			if in.isCalled(p.Name, p.Dir, value) {
				o.chosen = append(o.chosen, value)
			}
		}
	}
}

func (s *Selection) checkWorkspaces(outlines []outline, n notices.List) error {
	const maxNames = 30
	for _, name := range s.options.Workspaces {
		if slices.ContainsFunc(outlines, func(o outline) bool { return slices.Contains(o.chosen, name) }) {
			continue
		}
		var names []string
		for _, o := range outlines {
			names = append(names, o.workspaces...)
		}
		if len(names) == 0 {
			return fmt.Errorf("no workspace is named %q, since there is no lockfile; check the path, or drop --workspace", name)
		}
		slices.Sort(names)
		if names = slices.Compact(names); len(names) > maxNames {
			names = append(names[:maxNames], "and others, which fscan list shows")
		}
		unknown := fmt.Errorf("no workspace is named %q; use a folder or one of: %s", name, strings.Join(names, ", "))
		return errors.Join(notices.Failure(n.Problems), unknown)
	}
	return nil
}
