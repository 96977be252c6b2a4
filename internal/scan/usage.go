package scan

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/usage"
	"github.com/fscan-dev/fscan/lockfile"
)

// readsSource reports whether the findings of a graph get usage evidence, which takes a
// project in a folder that is scanned as it is today.
func (s *Scanner) readsSource(in *input, g *lockfile.Graph) bool {
	_, isManaged := project.ManagerOf(g.Format)
	return isManaged && !in.target.isFile && !s.options.NoUsage && !s.options.History
}

// sourceRoot returns the absolute folder within which the imports of dir are followed:
// its repository, or else the whole disk.
func sourceRoot(dir string) string {
	if root, ok := gitref.Root(dir); ok {
		return root
	}
	return filepath.VolumeName(dir) + string(filepath.Separator)
}

// addUsageFromDisk gives the matches of in their evidence.
func (s *Scanner) addUsageFromDisk(ctx context.Context, in *input, changed Overlay, g *lockfile.Graph, found matches) error {
	if len(found.packages) == 0 {
		return nil
	}
	root, placed := sourceRoot(in.root), *g
	placed.Path, _ = within(root, in.file())
	return s.addUsage(ctx, in, root, s.options.folder(root, changed), &placed, found)
}

// addUsage does so from files, which hold g and stand for the absolute folder root.
func (s *Scanner) addUsage(ctx context.Context, in *input, root string, files fs.FS, g *lockfile.Graph, found matches) error {
	var asked []match
	var queries []usage.Query
	for m := range found.all() {
		if !m.undecided && !in.policy.Omits(m.Finding) {
			asked, queries = append(asked, m), append(queries, queryOf(m.advisory, m.Package.Version))
		}
	}
	verdicts, err := usage.ForLockfile(files, g, in.policy.UsageRules()).Judge(ctx, queries)
	for i, verdict := range verdicts {
		asked[i].Usage = s.options.placeUsage(verdict, root)
	}
	return err
}

func queryOf(a advisories.Advisory, version string) usage.Query {
	return usage.Query{Package: a.Package, Version: version, IDs: append([]string{a.ID}, ownAliases(a)...), Malware: a.Malware}
}

// strayRules warns of each of a team's rules that has an id of a, and names no package that the advisory affects.
func strayRules(rules *usage.Rules, a advisories.Advisory, affects func(name string) bool) []facts.Notice {
	var warnings []facts.Notice
	for _, rule := range rules.Own(queryOf(a, "").IDs) {
		if !slices.Contains(rule.Packages, a.Package) && !slices.ContainsFunc(rule.Packages, affects) {
			warnings = append(warnings, facts.Notice{Code: facts.UnusedUsageRule, Path: rule.Path, Line: rule.Line, Message: fmt.Sprintf(
				`the rule is not used, since %s affects %s and not %s; correct its "package"`,
				a.ID, a.Package, strings.Join(rule.Packages, " or "))})
		}
	}
	return warnings
}

// strayRulesOf is strayRules for a finding.
func (s *Scanner) strayRulesOf(in *input, a advisories.Advisory) []facts.Notice {
	return strayRules(in.policy.UsageRules(), a, func(name string) bool {
		known, err := s.advisories.lookUp(name)
		return err != nil || slices.ContainsFunc(known.counted, func(other advisories.Advisory) bool { return other.ID == a.ID })
	})
}

// placeUsage gives the evidence, whose paths are below root, the paths of a report.
func (o Options) placeUsage(u facts.Usage, root string) *facts.Usage {
	placed := make([]facts.Evidence, len(u.Evidence))
	for i, evidence := range u.Evidence {
		evidence.Path = o.relative(filepath.Join(root, evidence.Path))
		placed[i] = evidence
	}
	u.Evidence = placed
	return &u
}

// Trigger is the condition under which an advisory applies, if a rule gives one.
type Trigger struct {
	usage.Description
	// Usage is nil unless some code was asked about.
	Usage *facts.Usage
	// Warnings are about the team's rules for the advisory.
	Warnings []facts.Notice
}

// Triggers returns one for each advisory. If options has a path, the code of the
// project in that folder is judged too.
func Triggers(ctx context.Context, options Options, found []advisories.Advisory) ([]Trigger, error) {
	hasPath := len(options.Paths) > 0
	options, err := options.settled()
	if err != nil {
		return nil, err
	}
	dir, _, err := folderOf(options.absolute(options.Paths[0]))
	if hasPath && (err != nil || !usage.IsProject(os.DirFS(dir), ".")) {
		return nil, fmt.Errorf("there is no %s or deno.json; name the folder of a project or of a workspace",
			path.Join(options.relative(dir), project.FileName))
	}
	// Like a named lockfile, the folder takes the working directory's policy if it has none.
	s := &Selection{options: options, policies: map[string]policyFile{}}
	p, err := s.policyOf(&target{dir: dir, isFile: true})
	if err != nil && (hasPath || options.Config != "") {
		return nil, err
	}
	triggers, queries := make([]Trigger, len(found)), make([]usage.Query, len(found))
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
	name, _ := within(root, dir)
	verdicts, err := usage.ForFolder(os.DirFS(root), name, p.UsageRules()).Judge(ctx, queries)
	for i, verdict := range verdicts {
		triggers[i].Usage = options.placeUsage(verdict, root)
	}
	return triggers, err
}
