package fix

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// maxNodeMajor ends the search for the lowest Node.js that a range allows.
const maxNodeMajor = 99

// findNode sets the version of Node.js that the project runs on, and the line that says so.
func (s *session) findNode(ctx context.Context) {
	s.node, s.nodePin = declaredNode(s.ownFolder())
	if s.node == "" {
		s.node = manager.NodeVersion(ctx, manager.ParseEnvironment(s.options.Environ))
		return
	}
	s.nodePin.File = path.Join(path.Dir(s.project.Path), s.nodePin.File)
}

// declaredNode returns the lowest version that the project pins, else the lowest line that its engines allow, else "".
func declaredNode(fsys fs.FS) (version string, pin project.NodePin) {
	for _, other := range project.NodePins(fsys, ".") {
		if v := lastOfLowestLine(other.Text); v != "" && (version == "" || isBelow(v, version)) {
			version, pin = v, other
		}
	}
	if version != "" {
		return version, pin
	}
	engines := project.Place{File: project.FileName, Keys: []string{"engines", "node"}}.Read(fsys, ".")
	return lastOfLowestLine(engines.Text()), project.NodePin{File: project.FileName, Line: engines.Line(), Text: engines.Text()}
}

// lastOfLowestLine returns the last version that a range allows in its lowest major, or "" if it has no lower end.
func lastOfLowestLine(text string) string {
	if v, isExact := semver.Parse(text); isExact {
		return v.String()
	}
	if v := lowestNode(text, semver.Version{}); v != nil && v.Major > 0 {
		allowed, _ := semver.ParseRange(text)
		for minor := uint64(fit.LastOfLine); minor > v.Minor; minor-- {
			if last := (semver.Version{Major: v.Major, Minor: minor, Patch: fit.LastOfLine}); allowed.Allows(last) {
				return last.String()
			}
		}
		return v.String()
	}
	return ""
}

// lowestNode returns the last patch of the lowest minor version above floor that a range allows, or nil.
func lowestNode(text string, floor semver.Version) *semver.Version {
	const maxMinor = 50
	allowed, isRange := semver.ParseRange(text)
	for major := floor.Major; isRange && major <= maxNodeMajor; major++ {
		for minor := range uint64(maxMinor) {
			if v := (semver.Version{Major: major, Minor: minor, Patch: fit.LastOfLine}); v.Compare(floor) > 0 && allowed.Allows(v) {
				return &v
			}
		}
	}
	return nil
}

// checkEngines refuses a release that the project's Node.js is too old for, unless the installed version is no better.
func (s *solver) checkEngines(ctx context.Context, installed manager.PackageID, r *manager.Release) *refusal.Refusal {
	wants := r.Engines.Value["node"]
	if s.mayBreak || !s.failsNode(wants) || s.failedNode(ctx, installed) {
		return nil
	}
	return s.needsNode(installed, r.Version, wants, "")
}

func (s *solver) failsNode(wants string) bool { return s.node != "" && excludes(wants, s.node) }

// enginesOf returns the Node.js that an installed package wants, as far as the lockfile or an earlier answer shows.
func (s *solver) enginesOf(id manager.PackageID) string {
	if r := s.registry.Cached(id); r != nil {
		return r.Engines.Value["node"]
	}
	return s.entries()[s.lineOf(id)].Get("engines").Get("node").Text()
}

// learnEngines asks about the major versions that are new to a lockfile which records no engines.
func (s *solver) learnEngines(ctx context.Context, before *solver) {
	if s.node == "" || s.graph.Format == lockfile.NPM || s.graph.Format == lockfile.PNPM {
		return
	}
	had := map[string][]string{}
	for id := range before.copies {
		had[id.Name] = append(had[id.Name], id.Version)
	}
	var group sync.WaitGroup
	for id := range s.copies {
		if !before.has(id) && len(sameLine(had[id.Name], id.Version)) == 0 {
			group.Go(func() { _, _ = s.registry.Release(ctx, id) }) // With no answer, its engines stay unknown.
		}
	}
	group.Wait()
}

// failedNode reports whether an installed package already wants another Node.js.
func (s *solver) failedNode(ctx context.Context, id manager.PackageID) bool {
	if !s.entries()[s.lineOf(id)].Exists() || s.graph.Format == lockfile.Berry {
		_, _ = s.registry.Release(ctx, id) // With no answer, it counts as content.
	}
	return s.failsNode(s.enginesOf(id))
}

// needsNode is the refusal for the version to of an installed package. aside follows its name.
func (s *solver) needsNode(id manager.PackageID, to, wants, aside string) *refusal.Refusal {
	needs := fmt.Sprintf("%s@%s%s needs Node.js %s", id.Name, to, aside, wants)
	has, where := "the node on PATH is "+s.node, "on PATH"
	place := fit.Break{Path: s.lockfile, Line: s.lineOf(id), Reason: fmt.Sprintf("has %s@%s, which needs Node.js %s", id.Name, to, wants)}
	if pin := s.nodePin; pin.Text != "" {
		has, where = fmt.Sprintf("%s:%d says %s", pin.File, pin.Line, pin.Text), "in "+pin.File
		place = fit.Break{Path: pin.File, Line: pin.Line, Reason: fmt.Sprintf("sets Node.js %s, and %s", pin.Text, needs)}
	}
	next := "Pass --allow-breaking to take it all the same."
	current, _ := semver.Parse(s.node)
	if lowest := lowestNode(wants, current); lowest != nil {
		line := strings.TrimSuffix(fmt.Sprintf("%d.%d", lowest.Major, lowest.Minor), ".0")
		next = fmt.Sprintf("Raise Node.js to %s %s, or pass --allow-breaking.", line, where)
	}
	why := refusal.New(refusal.WouldBreak, next, "%s, and %s.", needs, has)
	why.Breaks = []fit.Break{place}
	return why
}

// checkArrival refuses a package that an attempt brought in, if the project's Node.js is too old for it.
// Nothing is lost where a forerunner of it, or of what brings it, was no better. An optional package is left out by the install.
func (s *solver) checkArrival(ctx context.Context, before *solver, id manager.PackageID) *refusal.Refusal {
	if before.has(id) || !s.failsNode(s.enginesOf(id)) {
		return nil
	}
	seen := map[manager.PackageID]bool{}
	var isNeeded func(id manager.PackageID) bool
	isNeeded = func(id manager.PackageID) bool {
		if seen[id] {
			return false
		}
		seen[id] = true
		if !s.has(id) || before.has(id) {
			return true
		}
		for old := range before.copies {
			if old.Name == id.Name && before.failedNode(ctx, old) {
				return false
			}
		}
		return slices.ContainsFunc(s.edgesTo(id), func(d lockfile.Dependent) bool {
			return d.Kind != lockfile.Optional && isNeeded(s.idAt(d.From))
		})
	}
	if !isNeeded(id) {
		return nil
	}
	return s.needsNode(id, id.Version, s.enginesOf(id), ", which comes with the upgrade,")
}
