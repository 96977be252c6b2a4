package fix

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// OverrideVerdict is what --prune-overrides made of one override.
type OverrideVerdict struct {
	Lockfile string `json:"lockfile"`
	// File and Path say where it is written.
	File    string   `json:"file"`
	Path    []string `json:"path"`
	Spec    string   `json:"spec"`
	Removed bool     `json:"removed"`
	// Reason says why it is kept.
	Reason string `json:"reason,omitempty"`
	// Code is set if it is kept because the check failed, as when the registry is down.
	Code string `json:"code,omitempty"`
}

// removal is an override that may be dead.
type removal struct {
	project.Override
	// holds keep the locked versions where they are. Without them, some managers
	// take the highest in range as soon as an override goes.
	holds []manager.Move
}

// prunable lists the overrides, without the entries that people use as comments.
func (s *state) prunable() []project.Override {
	all := s.manager.ReadOverrides(s.files.FS(), ".")
	return slices.DeleteFunc(all, func(o project.Override) bool { return !manager.IsPlainName(o.Name) })
}

// blindSpot says why a scan may lack the advisory that an override guards against, or returns "".
func blindSpot(r *facts.Report) string {
	isFetched := func(source facts.Source) bool { return source.Name != record.Builtin }
	switch {
	case !r.Complete:
		return "The scan is incomplete"
	case r.Database.AsOf != "" || len(r.Selection.Only) > 0:
		return "The scan leaves some advisories out"
	case !slices.ContainsFunc(r.Database.Sources, isFetched):
		return "The scan has only the built-in advisories"
	}
	return ""
}

// prune removes each override that does nothing, and guards against nothing.
func (s *session) prune(ctx context.Context) error {
	all := s.current.prunable()
	if len(all) == 0 {
		return nil
	}
	if s.blindSpot != "" {
		for _, o := range all {
			s.noteOverride(o, refusal.New(refusal.Incomplete, "", "%s, so fscan cannot tell whether it is a guard.", s.blindSpot))
		}
		return nil
	}
	solver := s.solver(s.current)
	s.options.progress("Checking %s", plaintext.Count(len(all), "override"))
	removals, reasons := make([]removal, len(all)), make([]error, len(all))
	var group sync.WaitGroup
	for i := range all {
		group.Go(func() { removals[i], reasons[i] = solver.planRemoval(ctx, all[i]) })
	}
	group.Wait()
	var dead []removal
	for i, r := range removals {
		if err := s.box.CheckOwn(r.File, r.Keys); err != nil {
			s.noteOverride(all[i], keep("Every lockfile of the workspace shares it."))
		} else if reasons[i] != nil {
			s.noteOverride(all[i], reasons[i])
		} else {
			dead = append(dead, r)
		}
	}
	s.tryRemoving(ctx, dead)
	return ctx.Err()
}

func (s *session) noteOverride(o project.Override, kept error) {
	verdict := OverrideVerdict{
		Lockfile: s.project.Path, File: path.Join(path.Dir(s.project.Path), o.File), Path: o.Keys, Spec: o.Spec, Removed: kept == nil,
	}
	if kept != nil {
		verdict.Reason, verdict.Code = kept.Error(), refusal.Of(kept).Code
	}
	s.overrides = append(s.overrides, verdict)
}

// keep is a reason to keep an override that is no failure, and so has no code.
func keep(format string, args ...any) error { return refusal.New("", "", format, args...) }

// planRemoval returns the reason to keep an override, if one shows without running an install.
func (s *solver) planRemoval(ctx context.Context, o project.Override) (removal, error) {
	r := removal{Override: o}
	if s.holders.LacksParentOf(o) {
		return r, nil
	}
	request := spec.Parse(o.Spec)
	for to := range s.graph.Packages {
		for _, d := range s.dependents[to] {
			if d.Name != o.Name && s.idAt(to).Name != o.Name {
				continue
			}
			if !request.IsFromRegistry() || request.Registry() != "" {
				return r, keep("It decides where %s comes from.", o.Name)
			}
			moves, err := s.stay(ctx, d)
			if err != nil {
				return r, err
			}
			for _, m := range moves {
				if err := s.checkRemoval(o, m); err != nil {
					return r, err
				}
				if admits, _ := spec.Parse(m.Spec).Admits(m.To); admits {
					r.holds = append(r.holds, m)
				}
			}
		}
	}
	return r, nil
}

// checkRemoval keeps an override that one range still needs, or that guards it.
func (s *solver) checkRemoval(o project.Override, m manager.Move) error {
	request, asker := spec.Parse(m.Spec), m.Parent.String()
	if m.Declared != nil {
		asker = m.Declared.File
	}
	if request.Package(m.Alias) != m.From.Name {
		return keep("It puts %s in the place of %s.", m.From.Name, m.Alias)
	}
	admits, isRange := request.Admits(m.To)
	// Of several overrides for one name, only an install shows which is at work.
	if isRange && !admits && len(s.settings.Overrides[o.Name]) == 1 {
		return keep("%s asks for %s, so without it %s would change.", asker, request.Range, m.From)
	}
	known, err := s.known(m.From.Name)
	if err != nil {
		return err
	}
	if risk := upgrade.Risk(m.To, request.Range, known); risk != nil {
		return keep("It is a guard: %s allows versions of %s after %s that %s affects.", asker, m.From.Name, m.To, risk.ID)
	}
	return nil
}

// tryRemoving removes overrides together. If that changes anything, those about the
// packages that changed are tried one by one.
func (s *session) tryRemoving(ctx context.Context, removals []removal) {
	if len(removals) == 0 || ctx.Err() != nil {
		return
	}
	s.options.progress("Trying without %s in a temporary copy", plaintext.Count(len(removals), "override"))
	after, err := s.without(ctx, removals)
	var changed []string
	if err == nil {
		changed = changedNames(s.current, after)
		err = checkPruned(s.current, after, changed)
	}
	if err == nil {
		s.current = after
	}
	if err == nil || len(removals) == 1 || refusal.Is(err, refusal.Registry) {
		for _, r := range removals {
			s.noteOverride(r.Override, err)
		}
		return
	}
	isSuspect := func(r removal) bool { return slices.Contains(changed, r.Name) || manager.Mentions(err, r.Name) }
	alone := removals
	if slices.ContainsFunc(removals, isSuspect) {
		s.tryRemoving(ctx, slices.DeleteFunc(slices.Clone(removals), isSuspect))
		alone = slices.DeleteFunc(removals, func(r removal) bool { return !isSuspect(r) })
	}
	for _, r := range alone {
		s.tryRemoving(ctx, []removal{r})
	}
}

func (s *session) without(ctx context.Context, removals []removal) (*state, error) {
	f := maps.Clone(s.current.files)
	var holds []manager.Move
	for _, r := range removals {
		if err := f.Delete(r.File, r.Keys...); err != nil {
			return nil, keep("%v", err)
		}
		holds = append(holds, r.holds...)
	}
	text, err := s.manager.Lock(ctx, f, mergeMoves(holds))
	switch {
	case manager.IsUnreachable(err):
		return nil, manager.Unreachable(err)
	case err != nil:
		return nil, err
	}
	return s.judge(ctx, f.With(s.box.Lockfile, text))
}

func checkPruned(before, after *state, changed []string) error {
	if len(changed) > 0 {
		return keep("Without it, the locked versions of %s would change.", changed[0])
	}
	if found := harms(before, after, nil); len(found) > 0 {
		return keep("%s", found[0].Reason)
	}
	return checkFormat(before.graph, after.graph)
}

// changedNames lists the packages of which some dependent has another version, or none, in the other state.
func changedNames(before, after *state) (names []string) {
	type edge struct {
		from, to   manager.PackageID
		dir, alias string
		source     lockfile.Source
	}
	edgesOf := func(s *state) map[edge]bool {
		edges := map[edge]bool{}
		for from, p := range s.graph.Packages {
			for _, d := range p.Dependencies {
				edges[edge{s.idAt(from), s.idAt(d.To), p.Dir, d.Name, s.graph.Packages[d.To].Source}] = true
			}
		}
		return edges
	}
	had, has := edgesOf(before), edgesOf(after)
	for _, edges := range []map[edge]bool{had, has} {
		for e := range edges {
			if had[e] != has[e] {
				names = append(names, e.alias)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
