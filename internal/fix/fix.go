// Package fix applies upgrades through a project's own package manager, in a
// temporary copy, and writes back only what a second scan proves.
package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/lockfile"
)

// Options says what to fix, and gives Run the world.
type Options struct {
	// Scan scans the selection, keeping its projects. It is called before and after.
	Scan func(context.Context, scan.Overlay) (*scan.Result, error)
	// WorkDir is the absolute folder that the reports' paths start from.
	WorkDir string
	// Environ is fscan's environment, of which package managers get a part.
	Environ []string
	// Progress, if set, is told what is going on.
	Progress func(message string)

	// Packages limits the plan to findings in these packages.
	Packages []string
	// PassEnv names further variables for the package manager.
	PassEnv                                  []string
	Major, Overrides, PruneOverrides, DryRun bool
	// AllowBreaking applies a step although it is known to break a line.
	AllowBreaking bool
	// Verify is a shell command that must pass before and after. It is the only project code that fix runs.
	Verify string
}

func (o *Options) selects(name string) bool {
	return len(o.Packages) == 0 || slices.Contains(o.Packages, name)
}

func (o *Options) progress(format string, args ...any) {
	if o.Progress != nil {
		o.Progress(fmt.Sprintf(format, args...))
	}
}

// Run fixes every lockfile that the scan has findings for. What cannot be fixed,
// an interruption included, is told in the result; an error means there is none.
func Run(ctx context.Context, options Options) (*Result, error) {
	scanned, err := options.Scan(ctx, nil)
	if err != nil {
		return nil, err
	}
	interrupted, undone := undoInterrupted(&options, scanned.Projects)
	if undone {
		if scanned, err = options.Scan(ctx, nil); err != nil {
			return nil, err
		}
	}
	if !options.DryRun {
		removeLeftovers(scanned.Projects)
	}
	before := scanned.Report
	r := &run{
		options: &options, before: before,
		result: Result{SchemaVersion: facts.SchemaVersion, DryRun: options.DryRun, Scan: before},
		read:   map[string][]byte{}, changed: map[string][]byte{},
		projects: map[string]scan.Project{}, stopped: map[string]error{},
		refusals: map[string]map[manager.PackageID]error{},
		withheld: map[string]string{}, writes: map[string][]string{},
	}
	for _, p := range scanned.Projects {
		r.projects[p.Path] = p
		if r.stopped[p.Path] = interrupted[p.Path]; interrupted[p.Path] == nil {
			r.stopped[p.Path] = r.fixLockfile(ctx, p)
		}
		if errors.Is(r.stopped[p.Path], errFailsBefore) {
			return nil, r.stopped[p.Path]
		}
	}
	if err := r.finish(ctx); err != nil {
		return nil, err
	}
	if options.Verify != "" {
		r.result.Verify = &Verification{Command: options.Verify, Passed: len(r.result.Files) > 0, Runs: r.verifyRuns}
	}
	for _, f := range r.result.Scan.Findings {
		r.result.Remaining = append(r.result.Remaining, Remaining{Finding: f, Refusal: *r.whyLeft(&f)})
	}
	for _, p := range scanned.Projects {
		if err := r.stopped[p.Path]; err != nil {
			r.result.Problems = append(r.result.Problems, Problem{p.Path, *refusal.Of(err)})
		}
	}
	return &r.result, nil
}

// run gathers the sessions of all lockfiles.
type run struct {
	options  *Options
	before   *facts.Report
	result   Result
	projects map[string]scan.Project
	// read and changed hold files by absolute path: as they were, and as they will be.
	read, changed map[string][]byte
	// writes holds the changed files by the lockfile that they go with.
	writes map[string][]string
	// stopped and refusals say, by lockfile, why all or some of its findings are left.
	stopped  map[string]error
	refusals map[string]map[manager.PackageID]error
	// withheld says, by lockfile, how to give its manager the credentials that it did not get.
	withheld   map[string]string
	verifyRuns int
}

func (r *run) fixLockfile(ctx context.Context, p scan.Project) error {
	isWanted := func(f facts.Finding) bool {
		return f.Lockfile == p.Path && r.options.selects(f.Package.Name) && !f.Advisory.Malware
	}
	if !r.options.PruneOverrides && !slices.ContainsFunc(r.before.Findings, isWanted) {
		return nil
	}
	if err := checkSupported(p); err != nil {
		return err
	}
	env := manager.ParseEnvironment(r.options.Environ)
	box, err := manager.NewSandbox(p.File, p.Graph, env.Home())
	if err != nil {
		return err
	}
	defer func() {
		r.result.ManagerRuns += box.Runs()
		box.Remove()
	}()
	s, err := newSession(ctx, r.options, p, box)
	if err != nil || !s.hasWork() {
		return err
	}
	env, withheld, err := env.ForManager(box, r.options.PassEnv)
	if err != nil {
		return err
	}
	for _, name := range withheld {
		r.withheld[p.Path] = box.HowToPass(withheld...)
		r.options.progress("$%s, which the project's settings use, is withheld; if you trust them, %s", name, box.HowToPass(name))
	}
	if s.manager, err = manager.Open(ctx, p.Graph, box, s.start.files, env); err != nil {
		return err
	}
	s.registry = manager.NewRegistry(s.manager)
	s.blindSpot = blindSpot(r.before)
	err = s.run(ctx)
	if r.verifyRuns += s.verifyRuns; err != nil {
		return err
	}
	return r.adopt(s)
}

func checkSupported(scanned scan.Project) error {
	g, name := scanned.Graph, filepath.Base(scanned.File)
	owner := project.WriterOf(g.Format, name)
	switch {
	case owner.ReadOnly:
		return refusal.New(refusal.Unsupported, refusal.FollowTheScan,
			"%s maintains %s, and fscan fix does not run it.", owner.Name, name)
	case g.Format == lockfile.Deno || !slices.Contains(owner.Lockfiles, name):
		return refusal.New(refusal.Unsupported, refusal.FollowTheScan,
			"fscan fix changes the lockfiles of npm, pnpm, yarn and bun under their usual names, and not %s.", name)
	case g.Rush:
		return refusal.New(refusal.Unsupported, refusal.FollowTheScan, "Rush maintains %s, and fscan fix does not run Rush.", name)
	}
	return nil
}

// adopt adds what a session proved to the result.
func (r *run) adopt(s *session) error {
	path, read, changed := s.project.Path, s.box.Read(), s.box.Changed(s.current.files)
	for file := range read {
		// Its lockfile was proven against the manifest as it was.
		if _, ok := r.read[file]; ok && (r.changed[file] != nil || changed[file] != nil) {
			return refusal.New(refusal.Unsupported, "Keep one lockfile for the project, then run fscan fix again.",
				"%s is shared with another lockfile, which fscan fixed first.", filepath.Base(file))
		}
	}
	r.refusals[path] = s.refusals
	r.result.Overrides = append(r.result.Overrides, s.overrides...)
	if len(changed) == 0 {
		return nil
	}
	maps.Copy(r.read, read)
	maps.Copy(r.changed, changed)
	r.writes[s.project.File] = slices.Sorted(maps.Keys(changed))
	r.result.Steps = append(r.result.Steps, netSteps(s.start, s.current, s.steps)...)
	for _, f := range fixedFindings(s.start, s.current) {
		// The first scan's has the evidence of usage too.
		i := slices.IndexFunc(r.before.Findings, func(first facts.Finding) bool {
			return first.Lockfile == path && first.Package == f.Package && first.Advisory.ID == f.Advisory.ID
		})
		if i >= 0 {
			f = r.before.Findings[i]
		}
		r.result.Fixed = append(r.result.Fixed, f)
	}
	facts.SortFindings(r.result.Fixed)
	changes, _ := review.Compare(review.Input{Before: []*lockfile.Graph{s.start.graph}, After: s.current.graph, Path: path})
	r.result.Changes = append(r.result.Changes, changes...)
	return nil
}

// finish scans the whole result and writes it. If it cannot, the project and the
// result are as if no step had been found.
func (r *run) finish(ctx context.Context) error {
	after, err := &scan.Result{Report: r.before}, ctx.Err()
	if err == nil && len(r.changed) > 0 {
		if after, err = r.options.Scan(ctx, r.changed); err == nil {
			err = ctx.Err()
		}
		if err == nil && !r.options.DryRun {
			err = writeBack(r.read, r.changed, r.writes)
			r.result.Written = err == nil
		}
	}
	if err != nil {
		if _, ok := errors.AsType[*refusal.Refusal](err); !ok && ctx.Err() == nil {
			return err
		}
		r.result.Steps, r.result.Fixed, r.result.Changes, r.result.Overrides = nil, nil, nil, nil
		for path := range r.stopped {
			r.stopped[path] = err
		}
		return nil
	}
	r.result.Scan = after.Report
	for _, file := range slices.Sorted(maps.Keys(r.changed)) {
		name, err := filepath.Rel(r.options.WorkDir, file)
		if err != nil {
			name = file
		}
		name = filepath.ToSlash(name)
		from := "a/" + name
		if r.read[file] == nil {
			from = "/dev/null"
		}
		_, text, _ := strings.Cut(string(diff.Diff(from, r.read[file], "b/"+name, r.changed[file])), "\n")
		r.result.Files = append(r.result.Files, File{Path: name, Diff: text})
	}
	return nil
}
