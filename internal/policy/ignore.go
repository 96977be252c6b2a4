package policy

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/report"
)

// ignore excuses the findings that meet all of its non-empty conditions.
type ignore struct {
	path string
	line int

	id          string
	name        string
	namePattern *regexp.Regexp
	versions    string
	exact       bool // versions is one version, never a range.
	workspace   string
	scope       string

	reason string
	// until is the date as its author gave it; end is the first moment past it.
	until string
	end   time.Time

	// matched is set by any of the lockfiles, which are judged side by side.
	matched atomic.Bool
	// A spared ignore may serve something that the scan does not see. A superseded
	// one is gone from the working tree.
	spared     atomic.Bool
	superseded bool
}

// Root is the project or one of its workspaces.
type Root struct{ Name, Dir string }

// Excuse reports whether an ignore or a VEX statement covers f, and if so sets its
// Reason and Until. roots are those of its lockfile, the project first.
func (p Policy) Excuse(f *report.Finding, roots []Root, now time.Time) bool {
	for _, i := range p.ignores {
		if i.matches(f, roots) {
			i.matched.Store(true)
		}
	}
	return p.excuse(f, roots, now)
}

// Covers is Excuse for a finding of another revision, which puts no ignore to use.
func (p Policy) Covers(f report.Finding, roots []Root, now time.Time) bool {
	return p.excuse(&f, roots, now)
}

func (p Policy) excuse(f *report.Finding, roots []Root, now time.Time) bool {
	// Ignores for single workspaces excuse a finding only if they cover all it reaches.
	uncovered := slices.Clone(f.Workspaces)
	for _, i := range p.ignores {
		if !i.matches(f, roots) || i.expired(now) || !i.coversScope(f.Package.Scope) {
			continue
		}
		uncovered = slices.DeleteFunc(uncovered, func(name string) bool { return i.coversWorkspace(name, roots) })
		if len(uncovered) == 0 {
			f.Reason, f.Until = i.reason, i.until
			return true
		}
	}
	f.Reason = silencingReason(p.statements, f, roots)
	return f.Reason != ""
}

func (i *ignore) matches(f *report.Finding, roots []Root) bool {
	switch {
	case i.id != "" && !hasID(f.Advisory, i.id),
		i.name != "" && i.namePattern == nil && i.name != f.Package.Name,
		i.namePattern != nil && !i.namePattern.MatchString(f.Package.Name),
		i.versions != "" && !i.admits(f.Package.Version),
		i.id == "" && f.Advisory.Malware && (i.name == "" || i.namePattern != nil):
		return false
	}
	return i.workspace == "" || slices.ContainsFunc(f.Workspaces, func(name string) bool { return i.coversWorkspace(name, roots) })
}

func hasID(a report.Advisory, id string) bool {
	is := func(other string) bool { return strings.EqualFold(strings.TrimSpace(id), other) }
	return is(a.ID) || slices.ContainsFunc(a.Aliases, is)
}

func (i *ignore) admits(version string) bool {
	r, isRange := semver.ParseRange(i.versions)
	v, isVersion := semver.ParseLoose(version)
	return i.versions == version || !i.exact && isRange && isVersion && r.Allows(v)
}

func (i *ignore) coversWorkspace(name string, roots []Root) bool {
	return i.workspace == "" || i.workspace == name || slices.Contains(roots, Root{name, path.Clean(i.workspace)})
}

// A package of unknown scope may ship, so only a production ignore covers it.
func (i *ignore) coversScope(scope string) bool {
	return i.scope == "" || (i.scope == "dev") == (scope == "dev")
}

func (i *ignore) expired(now time.Time) bool {
	return !i.end.IsZero() && !now.Before(i.end)
}

func (i *ignore) String() string {
	text := cmp.Or(i.id, "every advisory")
	for _, condition := range [][2]string{
		{" on ", i.name}, {"@", i.versions}, {" in workspace ", i.workspace}, {" in scope ", i.scope}, {" until ", i.until},
	} {
		if condition[1] != "" {
			text += condition[0] + condition[1]
		}
	}
	return text
}

// Spare is told of a package's advisory that the scan leaves out, so that an ignore
// which may be meant for it is not called unused.
func (p Policy) Spare(name string, a report.Advisory) {
	for _, i := range p.ignores {
		if hasID(a, i.id) || i.id == "" && (i.name == "" || i.name == name || i.namePattern != nil) {
			i.spared.Store(true)
		}
	}
}

// Follow makes p's warnings speak of next, the copy that the user can edit: they
// take its lines, and say nothing of an ignore that it has removed or altered.
func (p Policy) Follow(next Policy) {
	lines := map[string]int{}
	for _, i := range next.ignores {
		lines[i.String()] = i.line
	}
	for _, i := range p.ignores {
		line, kept := lines[i.String()]
		i.line, i.superseded = line, !kept
	}
}

// Warnings lists the ignores that have expired and, if the scan saw the whole
// project, those that matched nothing. Call it when every finding has been judged.
func (p Policy) Warnings(now time.Time, sawEverything bool) []report.Notice {
	var warnings []report.Notice
	for _, i := range p.ignores {
		notice := report.Notice{Path: i.path, Line: i.line}
		switch {
		case i.superseded:
			continue
		case i.matched.Load() && i.expired(now):
			notice.Code = "expired-ignore"
			notice.Message = fmt.Sprintf("the ignore of %s has expired; upgrade, or give it a later date", i)
		case !i.matched.Load() && !i.spared.Load() && sawEverything:
			notice.Code = "unused-ignore"
			notice.Message = fmt.Sprintf("the ignore of %s is unused; remove it if the finding is gone", i)
		default:
			continue
		}
		warnings = append(warnings, notice)
	}
	return warnings
}
