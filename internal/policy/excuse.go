package policy

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Project is what ignores and VEX statements can call a lockfile's project by.
type Project struct {
	Name string
	// WorkDir is the absolute folder that the paths of findings and policy files start from.
	WorkDir string
	// Product is what fscan's own VEX calls it.
	Product string
	// Workspaces has the name of the workspace in each folder, "." among them.
	Workspaces map[string]string
	// Versions has the version of the project and of each workspace, by name, where one is stated.
	Versions map[string]string
}

// Excuse is what the ignores and VEX statements say of one finding.
type Excuse struct {
	// Reason is empty unless the finding is excused.
	Reason, Until string
	// Owner is that of the ignore that excuses it, or else of one that has expired.
	Owner string
	// State is that of the VEX statement that excuses it, if one does. Justification is the statement's, or the ignore's.
	State, Justification string
	// ByUsage is set if that statement rests on the usage evidence of an earlier scan.
	ByUsage bool
	// Matched lists the ignores that name the finding, whether or not they excuse it.
	Matched []*Ignore
}

// Excuse looks for an ignore or a VEX statement that covers f.
func (p Policy) Excuse(f *facts.Finding, project Project, now time.Time) Excuse {
	var excuse Excuse
	var open *ways
	var partial []*Ignore
	for _, i := range p.IgnoresOf(f.Package.Name, f.Advisory) {
		if open == nil {
			open = &ways{reached: lists.Set(f.Workspaces), workspaces: lists.Set(f.Workspaces), via: lists.Set(f.Via)}
		}
		workspaces := open.workspacesOf(i, project)
		if !i.matches(f) || !i.coversProject(f, project.WorkDir) || (i.workspace != "" && workspaces == nil) {
			continue
		}
		excuse.Matched = append(excuse.Matched, i)
		switch {
		case excuse.Reason != "" || !i.coversScope(f.Package.Scope):
		case i.expired(now):
			excuse.Owner = cmp.Or(i.owner, excuse.Owner)
		case i.workspace == "" && !i.leavesAWayTo(f):
			excuse.restOn(i, nil)
		case open.close(i, workspaces, f):
			excuse.restOn(i, partial)
		default:
			partial = append(partial, i)
		}
	}
	if s := p.vex.silencing(f, project); s != nil && excuse.Reason == "" {
		excuse.Reason, excuse.State, excuse.Justification = s.reason(), s.status, s.justification
		excuse.ByUsage = s.restsOnUsage()
	}
	return excuse
}

// restOn takes the words of the ignore that completes the excuse. If it needs others, the excuse
// ends with the first of them, and is justified only if all are.
func (e *Excuse) restOn(last *Ignore, others []*Ignore) {
	e.Reason, e.Until, e.Owner, e.Justification = last.reason, last.until, last.owner, last.justification
	for _, i := range others {
		if i.until != "" && (e.Until == "" || i.until < e.Until) {
			e.Reason, e.Until, e.Owner = i.reason, i.until, i.owner
		}
		if i.justification == "" {
			e.Justification = ""
		}
	}
}

// leavesAWayTo reports whether a direct dependency that i does not name leads to f.
func (i *Ignore) leavesAWayTo(f *facts.Finding) bool {
	return i.via != nil && slices.ContainsFunc(f.Via, func(name string) bool { return !slices.Contains(i.via, name) })
}

// ways holds the workspaces and direct dependencies that lead to a finding. Ignores for
// single ones excuse it only if, together, they cover all of either kind.
type ways struct {
	reached map[string]bool
	// workspaces and via hold those that no ignore has covered yet.
	workspaces, via map[string]bool
}

// workspacesOf returns those that i names, by name or folder, and that reach the finding.
func (w *ways) workspacesOf(i *Ignore, project Project) []string {
	var names []string
	for _, name := range []string{i.workspace, project.Workspaces[path.Clean(i.workspace)]} {
		if w.reached[name] {
			names = append(names, name)
		}
	}
	return names
}

// close marks what i covers, and reports whether no way is left open.
func (w *ways) close(i *Ignore, workspaces []string, f *facts.Finding) bool {
	switch {
	case i.workspace == "":
		for _, name := range i.via {
			delete(w.via, name)
		}
		return len(w.via) == 0
	case i.leavesAWayTo(f):
		return false
	}
	for _, name := range workspaces {
		delete(w.workspaces, name)
	}
	return len(w.workspaces) == 0
}

// Names reports whether an ignore or a VEX statement for a package goes by this id.
func (p Policy) Names(id string, f *facts.Finding, project Project) bool {
	probe := *f
	probe.Advisory = facts.Advisory{ID: id}
	byID := slices.ContainsFunc(p.IgnoresOf(f.Package.Name, probe.Advisory), func(i *Ignore) bool { return i.id != "" })
	return byID || p.vex.silencing(&probe, project) != nil
}
