package policy

import (
	"cmp"
	"path"
	"time"

	"github.com/fscan-dev/fscan/report"
)

// Project is what ignores and VEX statements can call a lockfile's project by.
type Project struct {
	Name string
	// Workspaces has the name of the workspace in each folder, "." among them.
	Workspaces map[string]string
}

// Excuse is what the ignores and VEX statements say of one finding.
type Excuse struct {
	// Reason is empty unless the finding is excused.
	Reason, Until string
	// Matched lists the ignores that name the finding, whether or not they excuse it.
	Matched []*Ignore
}

// Excuse looks for an ignore or a VEX statement that covers f.
func (p Policy) Excuse(f *report.Finding, project Project, now time.Time) Excuse {
	var excuse Excuse
	// Ignores for single workspaces excuse a finding only if they cover all that it reaches.
	var reached, covered map[string]bool
	for _, i := range p.IgnoresOf(f.Package.Name, f.Advisory) {
		if reached == nil {
			reached, covered = setOf(f.Workspaces), map[string]bool{}
		}
		var workspaces []string
		for _, name := range []string{i.workspace, project.Workspaces[path.Clean(i.workspace)]} {
			if reached[name] {
				workspaces = append(workspaces, name)
			}
		}
		if !i.matches(f) || i.workspace != "" && workspaces == nil {
			continue
		}
		excuse.Matched = append(excuse.Matched, i)
		if excuse.Reason != "" || i.expired(now) || !i.coversScope(f.Package.Scope) {
			continue
		}
		for _, name := range workspaces {
			covered[name] = true
		}
		if i.workspace == "" || len(covered) == len(reached) {
			excuse.Reason, excuse.Until = i.reason, i.until
		}
	}
	excuse.Reason = cmp.Or(excuse.Reason, p.vex.silencingReason(f, project))
	return excuse
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}
