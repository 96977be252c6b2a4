package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
)

// Backlog is what accepting the findings that block would do to the policy files.
type Backlog struct {
	// Report is the scan from before.
	Report *facts.Report
	Files  []BacklogFile
}

// BacklogFile is one policy file to write.
type BacklogFile struct {
	// Path is its name in a report.
	Path, file string
	policy.Acceptance
}

// PlanBacklog scans, and works out an ignore for each finding that blocks, apart from malware. It writes nothing.
func PlanBacklog(ctx context.Context, options Options, terms policy.Terms) (*Backlog, error) {
	options, err := options.settled()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(terms.Check(options.Now()), options.checkForBacklog()); err != nil {
		return nil, err
	}
	s, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if s.selection.HasLooseInput() {
		return nil, errors.New("--accept needs a project, which a package or standard input is not; name a folder or a lockfile")
	}
	result, err := s.Scan(ctx, nil)
	if err != nil {
		return nil, err
	}
	backlog, debts := &Backlog{Report: result.Report}, s.debtsByPolicyFile(result.parts)
	for _, file := range slices.Sorted(maps.Keys(debts)) {
		name := s.disk.Relative(file)
		if _, err := os.Stat(file); err == nil && !atomicfile.Replaces(file) {
			return nil, fmt.Errorf("--accept cannot write to %s; name a regular file with --config", name)
		}
		accepted, err := policy.Accept(s.disk.ReadPolicyFile, name, debts[file], terms, s.advisories.now)
		if err != nil {
			return nil, err
		}
		if accepted.Added+accepted.Renewed > 0 {
			backlog.Files = append(backlog.Files, BacklogFile{name, file, accepted})
		}
	}
	return backlog, nil
}

// checkForBacklog refuses the scans whose findings are not those that the next plain scan has.
func (o Options) checkForBacklog() error {
	switch {
	case o.Since != "":
		return errors.New("--accept cannot be used with --since, which reads the policy of the ref and would not see the ignores; drop --since")
	case o.History:
		return errors.New("--accept is for what the lockfiles hold today; drop --history")
	case o.Installed:
		return errors.New("--accept is for what the lockfiles hold, which an install may differ from; drop --installed")
	}
	return nil
}

func (s *Scanner) debtsByPolicyFile(parts []*part) map[string][]policy.Debt {
	debts := map[string][]policy.Debt{}
	for _, p := range parts {
		policyFolder := inputs.Options{Dir: filepath.Dir(p.policyFile)}
		for _, f := range slices.Concat(p.findings, p.earlyWarnings) {
			if !f.Blocking {
				continue
			}
			// A scan of some workspaces accepts nothing for the others.
			workspaces := []string{""}
			if len(s.options.Workspaces) > 0 && len(f.Workspaces) > 0 {
				workspaces = f.Workspaces
			}
			project := policyFolder.Relative(filepath.Dir(s.disk.Absolute(f.Lockfile)))
			for _, workspace := range workspaces {
				debts[p.policyFile] = append(debts[p.policyFile], policy.Debt{Finding: &f, Project: project, Workspace: workspace})
			}
		}
	}
	return debts
}

// Write replaces the file, whole or not at all.
func (f BacklogFile) Write() error {
	err := atomicfile.WriteLike(f.file, filepath.Dir(f.file), func(w io.Writer) error {
		_, err := w.Write(f.Content)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; check its folder's permissions and free space", f.Path, textfile.Cause(err))
	}
	return nil
}
