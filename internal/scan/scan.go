// Package scan is the pipeline: select, read, match, plan, apply policy, assemble.
//
// Select settles what is to be read, so that bad usage fails before any download. A
// Selection can be listed as it is. Open adds the advisories, to scan it. Lockfiles are
// read through fs.FS, which is the disk, a commit, or the disk under an Overlay.
package scan

import (
	"cmp"
	"context"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
)

// Scanner is a selection and the advisories to scan it with.
type Scanner struct {
	*Selection
	advisories *Advisories
	// KeepProjects makes a Result keep every graph.
	KeepProjects bool
}

// Open selects the lockfiles, then opens the advisories. The caller must Close the result.
func Open(ctx context.Context, options Options) (*Scanner, error) {
	selection, err := selectInputs(ctx, options)
	if err != nil {
		return nil, err
	}
	if selection.noLockfiles != nil && !selection.hasPins() {
		selection.Close()
		return nil, selection.noLockfiles
	}
	known, err := openAdvisories(ctx, options, question{packages: func() []string { return selection.packageNames(ctx) }})
	if err != nil {
		selection.Close()
		return nil, cmp.Or(selection.noLockfiles, err)
	}
	return &Scanner{Selection: selection, advisories: known}, nil
}

// Close releases the database and the git processes.
func (s *Scanner) Close() {
	s.Selection.Close()
	s.advisories.Close()
}

// Result is a report and, if asked for, the projects that it is about.
type Result struct {
	Report   *facts.Report
	Projects []Project
}

// Project is one lockfile that was scanned.
type Project struct {
	// Path is the lockfile's name in the report; File is its absolute path.
	Path, File string
	// Graph is whole, even where the scan is narrowed to some workspaces.
	Graph *lockfile.Graph

	scanner *Scanner
	input   *input
}

// Advisories returns the confirmed advisories of a package, as the scan saw them.
func (p Project) Advisories(name string) ([]advisories.Advisory, error) {
	known, err := p.scanner.advisories.lookUp(name)
	return confirmed(known.counted), cmp.Or(err, p.scanner.advisories.OnlineError())
}

// Judge reads the project again with some files changed, and reports on it alone,
// without usage evidence.
func (p Project) Judge(ctx context.Context, changed Overlay) (*lockfile.Graph, *facts.Report, error) {
	g, err := p.scanner.parse(p.input, changed)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	var verdicts []*verdict
	v := p.scanner.view(p.input, g)
	if v.chosen != nil {
		result, err := p.scanner.judge(p.input, p.scanner.options.folder(p.input.root, changed), v)
		if err != nil {
			return nil, nil, err
		}
		verdicts = append(verdicts, result)
	}
	return g, p.scanner.assemble(verdicts, p.scanner.gaps(p.input, v)), p.scanner.advisories.OnlineError()
}

// Scan matches the selection against the advisories. It fails if no lockfile could
// be read or the database is damaged; lesser faults are problems in the report.
func (s *Scanner) Scan(ctx context.Context, changed Overlay) (*Result, error) {
	verdicts, projects, n, err := s.judgeAll(ctx, changed)
	if err != nil {
		return nil, err
	}
	if s.noLockfiles != nil && len(verdicts) == 0 {
		return nil, s.noLockfiles
	}
	removed, err := s.judgeRemoved(ctx, verdicts)
	if err = cmp.Or(err, s.unknownIDs(verdicts, &n)); err != nil {
		return nil, err
	}
	r := s.assemble(append(verdicts, removed...), n)
	r.Warnings = ordered(append(r.Warnings, s.ignoreWarnings(verdicts, r.Complete)...))
	return &Result{Report: r, Projects: projects}, ctx.Err()
}

func (s *Scanner) judgeAll(ctx context.Context, changed Overlay) ([]*verdict, []Project, notices, error) {
	if s.options.History {
		verdicts, n, err := s.judgeHistories(ctx)
		return verdicts, nil, n, err
	}
	verdicts := make([]*verdict, len(s.inputs))
	projects := make([]Project, len(s.inputs))
	found, err := s.each(ctx, changed, func(i int, v view) (err error) {
		in := s.inputs[i]
		if s.KeepProjects {
			projects[i] = Project{Path: in.path, File: in.file(), Graph: v.whole, scanner: s, input: in}
		}
		verdicts[i], err = s.judgeFully(ctx, in, changed, v)
		return err
	})
	if err != nil {
		return nil, nil, notices{}, err
	}
	ofPins, err := s.judgePins(ctx, found.pins)
	verdicts = append(slices.DeleteFunc(verdicts, func(v *verdict) bool { return v == nil }), ofPins...)
	return verdicts, slices.DeleteFunc(projects, func(p Project) bool { return p.Graph == nil }), found.notices, err
}
