package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// policyFile is one file of policy. Under Options.Since it is the ref's copy that is
// in force, so that a change cannot approve itself.
type policyFile struct {
	inForce, editable policy.Policy
}

// policyOf reads the policy of a target: from --config, or else from its folder. A
// named lockfile without one beside it takes that of the working directory.
func (s *Selection) policyOf(t *target) (policy.Policy, error) {
	files := []string{filepath.Join(t.dir, policy.FileName)}
	if _, below := within(s.options.Dir, t.dir); below && t.isFile {
		files = append(files, filepath.Join(s.options.Dir, policy.FileName))
	}
	if config := s.options.Config; config != "" {
		files = []string{s.options.absolute(config)}
		if _, _, err := folderOf(files[0]); err != nil {
			return policy.Policy{}, fmt.Errorf("--config %s: %w; name a configuration file", config, textfile.Cause(err))
		}
	}
	for _, file := range files {
		if p, found, err := s.load(t, file); found || err != nil {
			t.policyFile = file
			return p.Overridden(s.options.settings()), err
		}
	}
	return policy.Policy{}.Overridden(s.options.settings()), nil
}

// noteUnusedPolicies warns of each policy file below a scanned folder that governs nothing.
func (s *Selection) noteUnusedPolicies() {
	if s.options.Config != "" {
		return
	}
	used := map[string]bool{}
	for _, in := range s.inputs {
		used[in.target.policyFile] = true
	}
	for _, t := range s.targets {
		for _, name := range t.found.Policies {
			if dir := path.Dir(name); dir != "." && !used[filepath.Join(t.dir, name)] {
				s.warn(facts.UnusedPolicy, s.pathIn(t, name), 0, fmt.Sprintf(
					"is not used, since policy comes from the scanned folder; to use it, name its folder first: fscan %s %s",
					plaintext.ShellWord(s.pathIn(t, dir)+"/"), plaintext.ShellWord(s.options.relative(t.dir)+"/")))
			}
		}
	}
}

// policyOfInput adds to the target's policy the ignores written for osv-scanner.
func (s *Selection) policyOfInput(in *input) (policy.Policy, error) {
	if s.options.Config != "" {
		return in.target.policy, nil
	}
	theirs, _, err := s.load(in.target, filepath.Join(filepath.Dir(in.file()), policy.OSVScannerFile))
	return in.target.policy.WithIgnoresOf(theirs), err
}

// load reads one policy file, once, and returns the copy that is in force.
func (s *Selection) load(t *target, file string) (p policy.Policy, found bool, err error) {
	if known, ok := s.policies[file]; ok {
		return known.inForce, true, nil
	}
	name := s.options.relative(file)
	editable, err := policy.Load(s.options.readPolicyFile, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, false, err
	}
	if p = editable; t.base != nil {
		p, err = policy.Load(func(name string) ([]byte, error) { return s.readAtRef(t, name) }, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			// Failing here would block the very change that repairs the file.
			s.warn(facts.UnreadableBase, name, 0, fmt.Sprintf("the copy in %s is not used: %v", s.options.Since, err))
			p = policy.Policy{}
		}
		for _, change := range p.Changes(editable) {
			s.policyChanges = append(s.policyChanges, name+" "+change)
		}
	}
	if err == nil {
		s.policies[file] = policyFile{p, editable}
	}
	return p, err == nil, nil
}

// readAtRef reads a file of the repository as the ref has it, and any other from disk.
func (s *Selection) readAtRef(t *target, name string) ([]byte, error) {
	inRepository, ok := t.base.nameOf(s.options.absolute(name))
	if !ok {
		return s.options.readPolicyFile(name)
	}
	return fs.ReadFile(t.base.tree, inRepository)
}
