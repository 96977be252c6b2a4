package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// Listing is every package of a selection. Its JSON form is a contract.
type Listing struct {
	SchemaVersion int            `json:"schemaVersion"`
	Complete      bool           `json:"complete"`
	Packages      []Listed       `json:"packages"`
	Warnings      []facts.Notice `json:"warnings"`
	Problems      []facts.Notice `json:"problems"`
}

// Listed is one version of one package in one lockfile.
type Listed struct {
	facts.Package
	Lockfile string `json:"lockfile"`
	Line     int    `json:"line"`
	Source   string `json:"source"`
}

// List reads the lockfiles without matching them. Only the flag --omit dev, not the
// policy file, leaves packages out: the list is of what was read.
func List(ctx context.Context, options Options) (*Listing, error) {
	lists, found, err := eachPresent(ctx, options, func(in *inputs.Input) (list []Listed) {
		for _, p := range matcher.Packages(in.Chosen) {
			if p.Scope != lockfile.Dev || options.Omit != "dev" {
				p.Name, p.Version = strings.Clone(p.Name), strings.Clone(p.Version)
				list = append(list, Listed{describePackage(p), in.Path, p.Line, string(p.Source)})
			}
		}
		slices.SortFunc(list, func(a, b Listed) int {
			if c := strings.Compare(a.Name, b.Name); c != 0 {
				return c
			}
			return cmp.Or(semver.Order(a.Version, b.Version), strings.Compare(a.Source, b.Source))
		})
		return list
	})
	problems := found.ProblemsOfReading()
	return &Listing{facts.SchemaVersion, len(problems) == 0, slices.Concat(lists...), notices.Ordered(found.Warnings), problems}, err
}

// Graphs returns the chosen part of each lockfile, with Path as a report gives it,
// and the problems met in reading them.
func Graphs(ctx context.Context, options Options) ([]*lockfile.Graph, []facts.Notice, error) {
	graphs, found, err := eachPresent(ctx, options, func(in *inputs.Input) *lockfile.Graph {
		in.Chosen.Path = in.Path
		return in.Chosen
	})
	return slices.DeleteFunc(graphs, func(g *lockfile.Graph) bool { return g == nil }), found.ProblemsOfReading(), err
}

// eachPresent is the inventory alone, for the commands that need no advisories.
func eachPresent[T any](ctx context.Context, options Options, visit func(*inputs.Input) T) ([]T, notices.List, error) {
	options, err := options.settled()
	if err != nil {
		return nil, notices.List{}, err
	}
	selection, err := inputs.Select(ctx, options.inputs())
	if err != nil {
		return nil, notices.List{}, err
	}
	defer selection.Close()
	if selection.NoLockfiles != nil {
		return nil, notices.List{}, selection.NoLockfiles
	}
	return inputs.Each(ctx, selection, nil, func(in *inputs.Input) (result T, _ error) {
		if in.Kind == inputs.Present {
			result = visit(in)
		}
		return result, nil
	})
}

// packageNames lists the names that a scan will look up, as far as that can be told beforehand.
func packageNames(ctx context.Context, selection *inputs.Selection) []string {
	// The scan itself reports what cannot be read.
	lists, _, _ := inputs.Each(ctx, selection, nil, func(in *inputs.Input) (names []string, _ error) {
		if in.Pin() == facts.PinnedRuntime {
			return nil, nil
		}
		var graphs []*lockfile.Graph
		if in.Ref != nil {
			graphs = slices.Clone(in.Ref.Before)
		}
		if in.Chosen != nil {
			graphs = append(graphs, in.Chosen)
		}
		for _, g := range graphs {
			for _, name := range matcher.Names(g) {
				names = append(names, strings.Clone(name))
			}
		}
		return names, nil
	})
	return append([]string{}, slices.Concat(lists...)...)
}
