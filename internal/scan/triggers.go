package scan

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/usage"
)

// Trigger is the condition under which an advisory applies, if a rule gives one.
type Trigger struct {
	usage.Description
	// Usage is nil unless some code was asked about.
	Usage *facts.Usage
	// Warnings are about the team's rules for the advisory.
	Warnings []facts.Notice
}

// Triggers returns one for each advisory. If options has a path, the code of the
// project in that folder gets a usage verdict too.
func Triggers(ctx context.Context, options Options, found []advisories.Advisory) ([]Trigger, error) {
	hasPath := len(options.Paths) > 0
	options, err := options.settled()
	if err != nil {
		return nil, err
	}
	disk := options.inputs()
	dir, _, err := paths.FolderOf(disk.Absolute(options.Paths[0]))
	if hasPath && (err != nil || !usage.IsProject(os.DirFS(dir), ".")) {
		return nil, fmt.Errorf("there is no %s or deno.json; name the folder of a project or of a workspace",
			path.Join(disk.Relative(dir), project.FileName))
	}
	// Like a named lockfile, the folder takes the working directory's policy if it has none.
	p, err := inputs.PolicyOf(disk, dir)
	if err != nil && (hasPath || options.Config != "") {
		return nil, err
	}
	triggers := make([]Trigger, len(found))
	queries := make([]usage.Query, len(found))
	for i, a := range found {
		queries[i] = queryOf(a, "")
		triggers[i].Description, _ = p.UsageRules().Describe(a.Package, queries[i].IDs)
		triggers[i].Warnings = strayRules(p.UsageRules(), a, func(name string) bool {
			return slices.ContainsFunc(found, func(other advisories.Advisory) bool { return other.Package == name })
		})
	}
	if !hasPath {
		return triggers, nil
	}
	root := sourceRoot(dir)
	name, _ := paths.Within(root, dir)
	verdicts, err := usage.ForFolder(os.DirFS(root), name, p.UsageRules()).Judge(ctx, queries)
	for i, verdict := range verdicts {
		triggers[i].Usage = placeUsage(disk, evidence.Usage(verdict), root)
	}
	return triggers, err
}
