package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/scan/since"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Policies reads each policy file once.
type Policies struct {
	options Options
	// files holds them by absolute path.
	files map[string]policyFile
	// changes tells how they differ from the ref's.
	changes []string
	found   notices.List
}

func newPolicies(options Options) *Policies {
	return &Policies{options: options, files: map[string]policyFile{}}
}

// PolicyOf reads the policy that a lockfile in the absolute folder dir has, when it is named by itself.
func PolicyOf(options Options, dir string) (policy.Policy, error) {
	p, _, err := newPolicies(options).ofFolder(dir, true, nil)
	return p, err
}

// Changes lists what the change of Options.Since does to the policies.
func (all *Policies) Changes() []string {
	return slices.Compact(slices.Sorted(slices.Values(all.changes)))
}

// Warnings tells of the ignores that have expired or are unused.
func (all *Policies) Warnings(tally policy.Tally, now time.Time) []facts.Notice {
	var warnings []facts.Notice
	for _, file := range all.files {
		warnings = append(warnings, file.inForce.Warnings(tally, file.editable, now)...)
	}
	return warnings
}

// FirstPolicy is that of the first path, which stands for the whole scan.
func (s *Selection) FirstPolicy() policy.Policy { return s.targets[0].policy }

// PolicyFile returns the absolute path of its policy. Where there is none yet, that is the first place to be looked in.
func (in *Input) PolicyFile() string {
	return cmp.Or(in.target.policyFile, filepath.Join(in.target.dir, policy.FileName))
}

// HasLooseInput reports whether a package or standard input is among the paths.
func (s *Selection) HasLooseInput() bool {
	return slices.ContainsFunc(s.targets, func(t *target) bool { return t.isLoose })
}

// BorrowsPolicy reports whether a lockfile that is named by itself may be under a policy that serves others too.
func (s *Selection) BorrowsPolicy() bool {
	return slices.ContainsFunc(s.targets, func(t *target) bool { return t.isLoose || (t.isFile && t.dir != s.options.Dir) })
}

// policyFile is one file of policy. Under Options.Since it is the ref's copy that is
// in force, so that a change cannot approve itself.
type policyFile struct {
	inForce, editable policy.Policy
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
				s.found.Warn(facts.UnusedPolicy, s.pathIn(t, name), 0, fmt.Sprintf(
					"is not used, since policy comes from the scanned folder; to use it, name its folder first: fscan %s %s",
					plaintext.ShellWord(s.pathIn(t, dir)+"/"), plaintext.ShellWord(s.options.Relative(t.dir)+"/")))
			}
		}
	}
}

// policyOfInput adds to the target's policy the ignores written for osv-scanner.
func (s *Selection) policyOfInput(in *Input) (policy.Policy, error) {
	if s.options.Config != "" {
		return in.target.policy, nil
	}
	theirs, _, err := s.Policies.load(in.target.ref, filepath.Join(filepath.Dir(in.File()), policy.OSVScannerFile))
	return in.target.policy.WithIgnoresOf(theirs), err
}

// ofFolder returns a policy and its file: from --config, or else from its folder. A
// named lockfile without one beside it takes that of the working directory.
func (all *Policies) ofFolder(dir string, isFile bool, ref *since.Folder) (policy.Policy, string, error) {
	files := []string{filepath.Join(dir, policy.FileName)}
	if _, below := paths.Within(all.options.Dir, dir); below && isFile {
		files = append(files, filepath.Join(all.options.Dir, policy.FileName))
	}
	if config := all.options.Config; config != "" {
		files = []string{all.options.Absolute(config)}
		if _, _, err := paths.FolderOf(files[0]); err != nil {
			return policy.Policy{}, "", fmt.Errorf("--config %s: %w; name a configuration file", config, textfile.Cause(err))
		}
	}
	for _, file := range files {
		if p, found, err := all.load(ref, file); found || err != nil {
			return p.Overridden(all.options.Settings), file, err
		}
	}
	return policy.Policy{}.Overridden(all.options.Settings), "", nil
}

// load reads one policy file, once, and returns the copy that is in force.
func (all *Policies) load(ref *since.Folder, file string) (p policy.Policy, found bool, err error) {
	if known, ok := all.files[file]; ok {
		return known.inForce, true, nil
	}
	name := all.options.Relative(file)
	editable, err := policy.Load(all.options.ReadPolicyFile, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, false, err
	}
	p = editable
	if ref != nil {
		p, err = policy.Load(func(name string) ([]byte, error) { return all.readAtRef(ref, name) }, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			// Failing here would block the very change that repairs the file.
			all.found.Warn(facts.UnreadableBase, name, 0, fmt.Sprintf("the copy in %s is not used: %v", all.options.Since, err))
			p = policy.Policy{}
		}
		for _, change := range p.Changes(editable) {
			all.changes = append(all.changes, name+" "+change)
		}
	}
	if err == nil {
		all.files[file] = policyFile{p, editable}
	}
	return p, err == nil, nil
}

// readAtRef reads a file of the repository as the ref has it, and any other from disk.
func (all *Policies) readAtRef(ref *since.Folder, name string) ([]byte, error) {
	inRepository, ok := ref.NameOf(all.options.Absolute(name))
	if !ok {
		return all.options.ReadPolicyFile(name)
	}
	return fs.ReadFile(ref.Tree, inRepository)
}
