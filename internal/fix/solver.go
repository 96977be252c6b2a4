package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// need is an installed version that should go.
type need struct {
	packageID
	// advisories are the ids of its findings.
	advisories []string
	// floor is the version that a replacement must exceed. It is below the installed
	// one when that has only just arrived, as the highest in some range.
	floor string
}

// plan is the way to meet one need.
type plan struct {
	to    string
	moves []move
	// note says why to is not the version that a scan advises.
	note string
}

// solver finds the least invasive moves for one state of a project. It changes
// nothing, and is safe for concurrent use.
type solver struct {
	graph      *lockfile.Graph
	files      files
	overrides  []field
	dependents map[packageID][]upgrade.Dependent
	registry   *registry
	known      func(name string) ([]advisories.Advisory, error)
	// tooNew holds the versions that the manager's minimum release age has refused.
	tooNew map[packageID]bool

	allowMajor, allowOverrides bool
}

// solve aims at the version that clears the most, and settles for less where
// that cannot be had. If nothing can, the error says what stops the best.
func (s *solver) solve(ctx context.Context, n need) (plan, error) {
	known, err := s.known(n.name)
	if err != nil {
		return plan{}, err
	}
	target, _ := upgrade.Target(n.version, known)
	left := func(version string) int { return leftAt(n, target, version, known) }
	if n.floor == n.version && (target == "" || left(target) == len(n.advisories)) {
		return plan{}, noFix()
	}
	candidates, err := s.candidates(ctx, n.packageID, n.floor, target, known)
	if err != nil {
		return plan{}, err
	}

	var obstacle error
	if target != "" && !slices.ContainsFunc(candidates, func(v string) bool { return left(v) <= left(target) }) {
		obstacle = s.explainAbsence(ctx, n, target, known)
	}
	for most := range len(n.advisories) {
		good := slices.DeleteFunc(slices.Clone(candidates), func(v string) bool { return left(v) > most })
		if !slices.ContainsFunc(good, func(v string) bool { return left(v) == most }) {
			continue
		}
		p := plan{}
		var skipped *Refusal
		if p.to, skipped, err = s.firstUsable(ctx, n.name, good, nil); p.to != "" {
			p.moves, err = s.moveAll(ctx, n.packageID, p.to, good, trail{n.packageID, map[goal]error{}})
		} else if err == nil {
			err, skipped = skipped, nil
		}
		if skipped == nil && most == left(target) && isBelow(target, p.to) {
			skipped = unpublished(packageID{n.name, target})
		}
		switch {
		case err == nil && skipped != nil:
			p.note = skipped.Reason
			return p, nil
		case err == nil:
			return p, nil
		case obstacle == nil && skipped != nil:
			r := asRefusal(err)
			obstacle = &Refusal{Code: r.Code, Reason: skipped.Reason + " " + r.Reason, Next: r.Next}
		case obstacle == nil:
			obstacle = err
		}
	}
	if obstacle == nil {
		obstacle = noFix()
	}
	return plan{}, obstacle
}

// leftAt counts the need's advisories that a version does not clear. To be past
// an advisory's range is not enough: it must also be at or past a named fix.
func leftAt(n need, target, version string, known []advisories.Advisory) (left int) {
	for i := range known {
		a := &known[i]
		if !slices.Contains(n.advisories, a.ID) {
			continue
		}
		fix := a.FixedIn(n.version)
		if fix == "" {
			fix = target
		}
		if a.Affects(version) || n.floor == n.version && (fix == "" || isBelow(version, fix)) {
			left++
		}
	}
	return left
}

func isBelow(version, other string) bool {
	v, ok := semver.ParseLoose(version)
	w, otherOK := semver.ParseBound(other)
	return ok && otherOK && v.Compare(w) < 0
}

func noFix() *Refusal {
	return refuse(codeNoFix, "Replace the package, or ignore the finding in .fscan.yaml with a reason.", "No fixed version is known.")
}

func unpublished(id packageID) *Refusal {
	return refuse(codeUnpublished, "Run fscan fix again when the registry has it.", "%s is not published in the project's registry.", id)
}

// explainAbsence says why no published version does as well as the target.
func (s *solver) explainAbsence(ctx context.Context, n need, target string, known []advisories.Advisory) error {
	id := packageID{n.name, target}
	if found, err := s.registry.release(ctx, id); err != nil {
		return err
	} else if found == nil {
		return unpublished(id)
	}
	return refuse(codeNewFinding, "Upgrade by hand if that is the lesser risk.", "%s is affected by %s.", id, newAdvisory(n.version, target, known))
}

// newAdvisory returns the id of an advisory that may affect version and spares the installed one.
func newAdvisory(installed, version string, known []advisories.Advisory) string {
	for i := range known {
		if a := &known[i]; (a.Affects(version) || a.Undecided(version)) && !a.Affects(installed) && !a.Undecided(installed) {
			return a.ID
		}
	}
	return ""
}

// candidates lists the published versions above floor that bring no new advisory,
// lowest first. The only prerelease among them can be the target.
func (s *solver) candidates(ctx context.Context, id packageID, floor, target string, known []advisories.Advisory) ([]string, error) {
	published, err := s.registry.versions(ctx, id.name)
	if err != nil {
		return nil, err
	}
	published = slices.DeleteFunc(slices.Clone(published), func(v semver.Version) bool { return v.Prerelease != "" })
	if v, ok := semver.Parse(target); ok && v.Prerelease != "" {
		if found, _ := s.registry.release(ctx, packageID{id.name, target}); found != nil {
			published = append(published, v)
			slices.SortFunc(published, semver.Version.Compare)
		}
	}
	var candidates []string
	for _, v := range published {
		if version := v.String(); isBelow(floor, version) && version != id.version && newAdvisory(id.version, version, known) == "" {
			candidates = append(candidates, version)
		}
	}
	return candidates, nil
}

// firstUsable returns the lowest of versions that fits and is neither deprecated
// nor too new, or "". It also says why it passed over the first that it did.
func (s *solver) firstUsable(ctx context.Context, name string, versions []string, fits func(*release) bool) (version string, skipped *Refusal, err error) {
	// A question costs a run of the manager, so a long search goes on by halving.
	const oneByOne = 5
	check := func(version string) (bool, error) {
		id := packageID{name, version}
		r, err := s.registry.release(ctx, id)
		var why *Refusal
		switch {
		case err != nil:
			return false, err
		case r == nil:
			why = unpublished(id)
		case fits != nil && !fits(r):
			return false, nil
		case r.Deprecated.value != "":
			why = refuse(codeDeprecated, "Upgrade by hand if you accept that, or replace the package.", "%s is deprecated: %q.", id, firstSentence(r.Deprecated.value))
		case s.tooNew[id]:
			why = tooNew(id.String())
		}
		if skipped == nil {
			skipped = why
		}
		return why == nil, nil
	}
	for asked := 0; len(versions) > 0 && asked < oneByOne; versions = versions[1:] {
		if !s.registry.isKnown(packageID{name, versions[0]}) {
			asked++
		}
		if ok, err := check(versions[0]); err != nil {
			return "", skipped, err
		} else if ok {
			return versions[0], skipped, nil
		}
	}
	for len(versions) > 0 {
		middle := len(versions) / 2
		ok, err := check(versions[middle])
		switch {
		case err != nil:
			return "", skipped, err
		case ok:
			version, versions = versions[middle], versions[:middle]
		default:
			versions = versions[middle+1:]
		}
	}
	return version, skipped, nil
}

func firstSentence(s string) string {
	s, _, _ = strings.Cut(s, ". ")
	return fmt.Sprintf("%.120s", strings.TrimSuffix(s, "."))
}

func tooNew(what string) *Refusal {
	return refuse(codeTooNew, "Run fscan fix again when it is old enough, or exempt it in the package manager's settings.",
		"%s is held back by the project's minimum release age.", what)
}
