package scan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/policy"
)

const maxPolicyFile = 32 << 20

// policyOf reads the policy of a target: from --config, or else from its folder. A
// named lockfile without one beside it takes that of the working directory.
func (s *Selection) policyOf(t *target) (policy.Policy, error) {
	files := []string{filepath.Join(t.dir, policy.FileName)}
	if _, below := within(s.scope.Dir, t.dir); below && t.isFile {
		files = append(files, filepath.Join(s.scope.Dir, policy.FileName))
	}
	if s.scope.Config != "" {
		files = []string{s.absolute(s.scope.Config)}
		if _, err := os.Stat(files[0]); err != nil {
			return policy.Policy{}, fmt.Errorf("--config %s: %w; name a configuration file", s.scope.Config, textfile.Cause(err))
		}
	}
	for _, file := range files {
		if p, found, err := s.load(t, file); found || err != nil {
			return p.Overridden(s.scope.Flags), err
		}
	}
	return policy.Policy{}.Overridden(s.scope.Flags), nil
}

// load reads one policy file, once. With a ref to compare with, it is the ref's
// copy that counts, so that a change cannot approve itself.
func (s *Selection) load(t *target, file string) (p policy.Policy, found bool, err error) {
	if p, ok := s.policies[file]; ok {
		return p, true, nil
	}
	name := s.relative(file)
	p, err = policy.Load(s.readFromDisk, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, false, err
	}
	if t.base != nil {
		changed := p
		p, err = policy.Load(func(name string) ([]byte, error) { return s.readAtRef(t, name) }, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			// Failing here would block the very change that repairs the file.
			s.warn("unreadable-base", name, 0, fmt.Sprintf("the copy in %s is not used: %v", s.scope.Since, err))
			p = policy.Policy{}
		}
		p.Follow(changed)
		for _, change := range p.Changes(changed) {
			s.changes = append(s.changes, name+" "+change)
		}
	}
	if err == nil {
		s.policies[file] = p
	}
	return p, err == nil, nil
}

func (s *Selection) readFromDisk(name string) ([]byte, error) {
	file := s.absolute(name)
	info, err := os.Stat(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, textfile.Cause(err))
	}
	// Opening a pipe can wait for ever, so only one that the user names is read.
	if !info.Mode().IsRegular() && (info.IsDir() || file != s.absolute(s.scope.Config)) {
		return nil, fmt.Errorf("%s is not a regular file; replace or remove it", name)
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; grant access to it", name, textfile.Cause(err))
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxPolicyFile+1))
	if len(data) > maxPolicyFile {
		return nil, fmt.Errorf("%s is over %d MB; check that it is the right file", name, maxPolicyFile>>20)
	}
	return data, err
}

// readAtRef reads a file of the repository as the ref has it, and any other from disk.
func (s *Selection) readAtRef(t *target, name string) ([]byte, error) {
	inRepository, ok := t.base.nameOf(s.absolute(name))
	if !ok {
		return s.readFromDisk(name)
	}
	return fs.ReadFile(t.base.tree, inRepository)
}
