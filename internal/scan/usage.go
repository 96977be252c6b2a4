package scan

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/usage"
	"github.com/fscan-dev/fscan/lockfile"
)

// sourceRoot returns the absolute folder within which the imports of dir are followed:
// its repository, or else the whole disk.
func sourceRoot(dir string) string {
	if root, ok := gitref.Root(dir); ok {
		return root
	}
	return filepath.VolumeName(dir) + string(filepath.Separator)
}

// addUsageFromDisk gives the matches of in their evidence.
func (s *Scanner) addUsageFromDisk(ctx context.Context, in *inputs.Input, changed Overlay, found matches) error {
	if !in.HasSource || s.options.NoUsage || len(found.packages) == 0 {
		return nil
	}
	root := sourceRoot(in.Root)
	if in.Whole.Format == lockfile.Installed {
		// Its Root is the top of the disk, wherever the project is.
		root = sourceRoot(filepath.Dir(in.File()))
	}
	placed := *in.Chosen
	placed.Path, _ = paths.Within(root, in.File())
	return s.addUsage(ctx, in, root, s.disk.Folder(root, changed), &placed, found)
}

// addUsage does so from files, which hold g and stand for the absolute folder root.
func (s *Scanner) addUsage(ctx context.Context, in *inputs.Input, root string, files fs.FS, g *lockfile.Graph, found matches) error {
	var asked []match
	var queries []usage.Query
	for m := range found.all() {
		if !m.undecided && !in.Policy.Omits(m.Finding) {
			asked = append(asked, m)
			queries = append(queries, queryOf(m.advisory, m.Package.Version))
		}
	}
	verdicts, err := usage.ForLockfile(files, g, in.Policy.UsageRules()).Judge(ctx, queries)
	for i, verdict := range verdicts {
		asked[i].Usage = placeUsage(s.disk, evidence.Usage(verdict), root)
	}
	found.dropOutdatedExcuses()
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
func (s *Scanner) strayRulesOf(in *inputs.Input, a advisories.Advisory) []facts.Notice {
	return strayRules(in.Policy.UsageRules(), a, func(name string) bool {
		known, err := s.advisories.lookUp(name)
		return err != nil || slices.ContainsFunc(known.counted, func(other advisories.Advisory) bool { return other.ID == a.ID })
	})
}

// placeUsage gives the evidence, whose paths are below root, the paths of a report.
func placeUsage(disk inputs.Options, u facts.Usage, root string) *facts.Usage {
	placed := make([]facts.Evidence, len(u.Evidence))
	for i, evidence := range u.Evidence {
		evidence.Path = disk.Relative(filepath.Join(root, evidence.Path))
		placed[i] = evidence
	}
	u.Evidence = placed
	return &u
}
