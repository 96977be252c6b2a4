// Package scan is the one loop of a scan: inventory, match, evidence, plan, policy, report.
//
// Package inputs gives the inventory, whatever the mode. Scanner.check, in loop.go, takes
// each input through the other steps, and Scanner.report joins the results.
package scan

import (
	"cmp"
	"context"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/registry"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
)

// Overlay holds, by absolute path, content that a scan takes in place of the disk's.
type Overlay = inputs.Overlay

// Scanner is a selection and the advisories to scan it with.
type Scanner struct {
	// KeepProjects makes a Result keep every graph.
	KeepProjects bool

	options Options
	// disk is the part of options that names and reads files.
	disk       inputs.Options
	selection  *inputs.Selection
	advisories *Advisories
	// placeOf gives a lockfile's path as its product's URL has it.
	placeOf func(path string) string
	// registry is nil if none is asked.
	registry *registry.Client
}

// Open selects the lockfiles, then opens the advisories. The caller must Close the result.
func Open(ctx context.Context, options Options) (*Scanner, error) {
	options, err := options.settled()
	if err != nil {
		return nil, err
	}
	disk := options.inputs()
	disk.Memory = &project.Memory{}
	selection, err := inputs.Select(ctx, disk)
	if err != nil {
		return nil, err
	}
	if selection.NoLockfiles != nil && !selection.HasPins() {
		selection.Close()
		return nil, selection.NoLockfiles
	}
	known, err := openAdvisories(ctx, options, question{packages: func() []string { return packageNames(ctx, selection) }})
	if err != nil {
		selection.Close()
		return nil, cmp.Or(selection.NoLockfiles, err)
	}
	s := &Scanner{options: options, disk: disk, selection: selection, advisories: known, placeOf: options.places()}
	s.registry = s.openRegistry()
	return s, nil
}

// Close releases the database and the git processes.
func (s *Scanner) Close() {
	s.selection.Close()
	s.advisories.Close()
	if s.registry != nil {
		s.registry.Close()
	}
}

// Result is a report and, if asked for, the projects that it is about.
type Result struct {
	Report   *facts.Report
	Projects []Project
	parts    []*part
}

// Scan matches the selection against the advisories. It fails if no lockfile could
// be read or the database is damaged; lesser faults are problems in the report.
func (s *Scanner) Scan(ctx context.Context, changed Overlay) (*Result, error) {
	defer s.disk.Memory.Close() // A fix may change the files before they are read again.
	parts, found, err := s.each(ctx, changed, func(in *inputs.Input) (*part, error) { return s.check(ctx, in, changed) })
	if err != nil {
		return nil, err
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return p == nil })
	hasPins := slices.ContainsFunc(parts, func(p *part) bool { return p.kind == inputs.Pins })
	if s.selection.NoLockfiles != nil && !hasPins {
		return nil, s.selection.NoLockfiles
	}
	if err := s.unknownIDs(parts, &found); err != nil {
		return nil, err
	}
	r := s.report(parts, found)
	r.Warnings = notices.Ordered(append(r.Warnings, s.ignoreWarnings(parts, r.Complete)...))
	result := &Result{Report: r, parts: parts}
	for _, p := range parts {
		if in := p.kept; in != nil {
			result.Projects = append(result.Projects, Project{Path: in.Path, File: in.File(), Graph: in.Whole, scanner: s, input: in})
		}
	}
	return result, ctx.Err()
}

// Project is one lockfile that was scanned.
type Project struct {
	// Path is the lockfile's name in the report; File is its absolute path.
	Path, File string
	// Graph is whole, even where the scan is narrowed to some workspaces.
	Graph *lockfile.Graph

	scanner *Scanner
	input   *inputs.Input
}

// Advisories returns the confirmed advisories of a package, as the scan saw them.
func (p Project) Advisories(name string) ([]advisories.Advisory, error) {
	known, err := p.scanner.advisories.lookUp(name)
	return confirmed(known.counted), cmp.Or(err, p.scanner.advisories.OnlineError())
}

// Rescan reads the project again with some files changed, and reports on it alone,
// without usage evidence.
func (p Project) Rescan(ctx context.Context, changed Overlay) (*lockfile.Graph, *facts.Report, error) {
	in, gaps, err := p.input.Reread(changed)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	result, err := p.scanner.check(ctx, in, changed)
	if err != nil {
		return nil, nil, err
	}
	return in.Whole, p.scanner.report([]*part{result}, gaps), p.scanner.advisories.OnlineError()
}
