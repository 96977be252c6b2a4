package inputs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/journal"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/scan/since"
	"github.com/fscan-dev/fscan/lockfile"
)

// outline is what is kept of one lockfile once its graph is gone.
type outline struct {
	notices.List
	readable bool
	covers   coverage
	pins     []*Input
	programs *programs
	// replaces lists the ref's lockfiles that it was compared with.
	replaces []since.Lockfile
	// workspaces names all its roots; chosen, the --workspace values that it has.
	workspaces, chosen []string
}

// Each calls visit for every input, and returns the results in order: the lockfiles that can
// be read and have a chosen part, side by side, then the pins and programs, then the removed lockfiles.
// The place of a lockfile that was not visited holds a zero value.
func Each[T any](ctx context.Context, s *Selection, changed Overlay, visit func(*Input) (T, error)) ([]T, notices.List, error) {
	results := make([]T, len(s.inputs))
	outlines := make([]outline, len(s.inputs))
	err := s.options.sideBySide(ctx, "Scanning", len(s.inputs), func(_ context.Context, i int, _ func(done, total int)) (err error) {
		in := *s.inputs[i] // A copy, so that its graph does not outlive the visit.
		outlines[i] = s.read(&in, changed)
		if in.Chosen != nil {
			results[i], err = visit(&in)
		}
		return err
	})
	if err != nil {
		return nil, notices.List{}, err
	}
	pins, found, err := s.survey(outlines)
	if err != nil {
		return results, found, err
	}
	for _, in := range slices.Concat(pins, s.programInputs(outlines), s.removed(outlines)) {
		result, err := visit(in)
		if err != nil {
			return nil, found, err
		}
		results = append(results, result)
	}
	return results, found, nil
}

// read gives in its graph, and what the ref had in its place.
func (s *Selection) read(in *Input, changed Overlay) outline {
	var err error
	load := func() *lockfile.Graph {
		if err = in.load(changed); err != nil {
			return nil
		}
		return in.Whole
	}
	if ref := in.target.ref; ref != nil {
		in.Ref = ref.Compare(in.File(), load)
	} else {
		load()
	}
	if err != nil {
		return outline{List: s.unreadable(in, err)}
	}
	o := outline{List: s.gaps(in), readable: true, covers: coverageOf(in.Whole), pins: s.pinsOfLockfile(in)}
	o.programs = s.programsOfLockfile(in)
	in.OwnManager = o.programs.lockedManager(in)
	o.Accounts = append(o.Accounts, s.options.accountFor(in.Path, in.Whole))
	if in.Ref != nil && in.Chosen != nil {
		o.replaces = in.Ref.Lockfiles()
	}
	if len(s.options.Workspaces) > 0 {
		o.noteWorkspaces(in, s.options.Workspaces)
	}
	_, isManaged := project.ManagerOf(in.Whole.Format)
	if isManaged && in.Ref != nil {
		o.Problems = append(o.Problems, s.fromRepository(in.target, in.Ref.Steering(in.Whole))...)
	}
	in.HasSource = (isManaged && !in.target.isFile) || in.isProjectsInstall()
	if isManaged && !in.IsLoose && journal.Pending(os.DirFS(in.Root), path.Dir(in.Name)) {
		o.Warn(facts.InterruptedFix, in.Path, 0, journal.Warning)
	}
	return o
}

// isProjectsInstall reports whether in is a node_modules folder beside a manifest, which a global one is not.
func (in *Input) isProjectsInstall() bool {
	return in.Whole.Format == lockfile.Installed && in.HasManifest()
}

// HasManifest reports whether a package.json stands beside in.
func (in *Input) HasManifest() bool {
	_, err := fs.Stat(in.Files, path.Join(path.Dir(in.Name), project.FileName))
	return err == nil
}

func (s *Selection) unreadable(in *Input, err error) (n notices.List) {
	if at, ok := errors.AsType[*lockfile.Error](err); ok {
		n.Problem(facts.UnreadableLockfile, s.pathOf(in, at.Path), at.Line, at.Message)
	} else {
		n.Problem(facts.UnreadableLockfile, in.Path, 0, fmt.Sprintf("cannot be read: %v; check the file and its permissions", textfile.Cause(err)))
	}
	offerExclude(in.target, in.Name, n.Problems)
	return n
}

// survey settles what only all lockfiles together can tell.
func (s *Selection) survey(outlines []outline) (pins []*Input, found notices.List, err error) {
	s.settleLeftovers(outlines)
	found.Include(s.found)
	for _, o := range outlines {
		found.Include(o.List)
		pins = append(pins, o.pins...)
	}
	if len(outlines) > 0 && !slices.ContainsFunc(outlines, func(o outline) bool { return o.readable }) {
		return nil, found, notices.Failure(found.Problems)
	}
	for _, t := range s.targets {
		if t.ref != nil && len(t.found.Lockfiles) == 0 {
			found.Problems = append(found.Problems, s.fromRepository(t, t.ref.Steering())...)
		}
	}
	pins = append(pins, s.addUncoveredManifests(outlines, &found)...)
	// Several lockfiles of one project lack the same pins.
	return withoutRepeats(pins), found, s.checkWorkspaces(outlines, found)
}

func withoutRepeats(list []*Input) []*Input {
	return lists.DistinctBy(list, func(in *Input) string { return in.Path })
}

// removed returns the ref's lockfiles that are gone, and that no other has replaced.
func (s *Selection) removed(outlines []outline) []*Input {
	compared := map[since.Lockfile]bool{}
	for _, o := range outlines {
		for _, old := range o.replaces {
			compared[old] = true
		}
	}
	var list []*Input
	for _, t := range s.targets {
		if t.ref == nil || t.isFile {
			continue
		}
		for name, comparison := range t.ref.Removed(compared) {
			in := s.newInput(t, name)
			in.Kind = Removed
			in.Ref = comparison
			in.Files = s.options.Folder(in.Root, nil)
			list = append(list, in)
		}
	}
	return list
}
