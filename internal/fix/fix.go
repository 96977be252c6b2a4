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

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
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
	PassEnv                  []string
	Major, Overrides, DryRun bool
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
	before := scanned.Report
	r := &run{
		options: &options, before: before,
		result: Result{SchemaVersion: report.SchemaVersion, DryRun: options.DryRun, Scan: before},
		read:   map[string][]byte{}, changed: map[string][]byte{},
		projects: map[string]scan.Project{}, stopped: map[string]error{}, refusals: map[string]map[manager.PackageID]error{},
		withheld: map[string][]string{},
	}
	for _, project := range scanned.Projects {
		r.projects[project.Path] = project
		r.stopped[project.Path] = r.fixLockfile(ctx, project)
	}
	if err := r.finish(ctx); err != nil {
		return nil, err
	}
	for _, f := range r.result.Scan.Findings {
		r.result.Remaining = append(r.result.Remaining, Remaining{Finding: f, Refusal: *r.whyLeft(&f)})
	}
	return &r.result, nil
}

// run gathers the sessions of all lockfiles.
type run struct {
	options  *Options
	before   *report.Report
	result   Result
	projects map[string]scan.Project
	// read and changed hold files by absolute path: as they were, and as they will be.
	read, changed map[string][]byte
	// stopped and refusals say, by lockfile, why all or some of its findings are left.
	stopped  map[string]error
	refusals map[string]map[manager.PackageID]error
	// withheld names, by lockfile, the credentials that its manager did not get.
	withheld map[string][]string
}

func (r *run) fixLockfile(ctx context.Context, project scan.Project) error {
	path := project.Path
	if !slices.ContainsFunc(r.before.Findings, func(f report.Finding) bool {
		return f.Lockfile == path && r.options.selects(f.Package.Name) && f.UpgradeTo != "" && !f.Advisory.Malware
	}) {
		return nil
	}
	s, err := r.openSession(ctx, project)
	if s != nil {
		defer s.box.Remove()
	}
	if err != nil {
		return err
	}
	r.options.progress("Asking %s what can be done for %s", s.start.manager.Program, path)
	if err := s.run(ctx); err != nil {
		return err
	}
	changed := s.box.Changed(s.current.files)
	for file := range s.box.Read() {
		// Its lockfile was proven against the manifest as it was.
		if _, ok := r.read[file]; ok && (r.changed[file] != nil || changed[file] != nil) {
			return refusal.New(refusal.Unsupported, "Keep one lockfile for the project, then run fscan fix again.",
				"%s is shared with another lockfile, which fscan fixed first.", filepath.Base(file))
		}
	}
	if len(changed) > 0 {
		maps.Copy(r.read, s.box.Read())
		maps.Copy(r.changed, changed)
	}
	r.refusals[path] = s.refusals
	r.result.Steps = append(r.result.Steps, s.steps...)
	r.result.Fixed = append(r.result.Fixed, fixedFindings(s.start, s.current)...)
	r.result.Changes = append(r.result.Changes, changes(path, s.start, s.current)...)
	return nil
}

// openSession returns a session whenever there is a sandbox to remove.
func (r *run) openSession(ctx context.Context, project scan.Project) (*session, error) {
	g, lockPath := project.Graph, project.File
	owner, _ := manifest.ManagerOf(g.Format)
	if g.Format == lockfile.Deno || !slices.Contains(owner.Lockfiles, filepath.Base(lockPath)) {
		return nil, refusal.New(refusal.Unsupported, refusal.FollowTheScan,
			"fscan fix changes the lockfiles of npm, pnpm, yarn and bun under their usual names, and not %s.", filepath.Base(lockPath))
	}
	env := manager.ParseEnvironment(r.options.Environ)
	box, err := manager.NewSandbox(lockPath, g, env.Home())
	if err != nil {
		return nil, err
	}
	s := &session{options: r.options, project: project, box: box, refusals: map[manager.PackageID]error{}, failed: map[manager.PackageID]bool{}, tooNew: map[manager.PackageID]bool{}}

	env, withheld, err := env.ForManager(owner.Program, box.Settings, r.options.PassEnv)
	if err != nil {
		return s, err
	}
	r.withheld[project.Path] = withheld
	for _, name := range withheld {
		r.options.progress("$%s, which the project's settings use, is withheld; if you trust them, pass --pass-env %s", name, name)
	}
	f, err := box.Start()
	if err != nil {
		return s, err
	}
	if s.start, err = s.judge(ctx, f); err != nil {
		return s, err
	}
	s.manager, err = manager.Open(ctx, g, box, f, env)
	s.current, s.registry = s.start, manager.NewRegistry(s.manager)
	return s, err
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
			err = writeBack(r.read, r.changed)
			r.result.Written = err == nil
		}
	}
	if err != nil {
		if _, ok := errors.AsType[*refusal.Refusal](err); !ok && ctx.Err() == nil {
			return err
		}
		r.result.Steps, r.result.Fixed, r.result.Changes = nil, nil, nil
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

func (r *run) whyLeft(f *report.Finding) *refusal.Refusal {
	id := idOf(f)
	for _, other := range r.result.Scan.Findings {
		if other.Advisory.Malware && idOf(&other) == id && other.Lockfile == f.Lockfile {
			return refusal.New(refusal.Malware, other.Advice, "fscan never changes malware by itself.")
		}
	}
	known, _ := r.projects[f.Lockfile].Advisories(id.Name) // The scan has just read them.
	to, remaining := upgrade.Target(id.Version, known)
	switch {
	case to == "" || slices.Contains(remaining, f.Advisory.ID):
		return noFix()
	case !r.options.selects(id.Name):
		return refusal.New(refusal.NotSelected, "Run fscan fix without --package.", "Not among the packages that --package names.")
	case r.stopped[f.Lockfile] != nil:
		return r.withBetterNext(f, *refusal.Of(r.stopped[f.Lockfile]))
	case r.refusals[f.Lockfile][id] != nil:
		return r.withBetterNext(f, *refusal.Of(r.refusals[f.Lockfile][id]))
	}
	return refusal.New(refusal.NotMoved, "Run fscan fix again.", "It came up too late in this run to be tried.")
}

// withBetterNext corrects a refusal's next step by what only the whole run knows.
func (r *run) withBetterNext(f *report.Finding, why refusal.Refusal) *refusal.Refusal {
	if names := r.withheld[f.Lockfile]; len(names) > 0 && why.Code == refusal.Registry {
		why.Next = "If the registry needs the token that the project's settings name, and you trust them, pass --pass-env " +
			strings.Join(names, " --pass-env ") + "."
	}
	// The scan must not send the user back here.
	for _, u := range r.result.Scan.Upgrades {
		if why.Next == refusal.FollowTheScan && u.Lockfile == f.Lockfile && (manager.PackageID{Name: u.Name, Version: u.From}) == idOf(f) && u.ByFix {
			why.Next = "Upgrade it by hand. " + u.Note
		}
	}
	return &why
}
