package scan

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/lockfile"
)

// reviewChange adds to result how the packages of in differ from the ref's. v.whole is
// nil for a lockfile that the change removes.
func (s *Scanner) reviewChange(in *input, v view, result *verdict) {
	if v.beforeError != nil {
		result.warn(facts.UnreadableBase, in.path, 0, fmt.Sprintf(
			"the lockfile in %s cannot be read, so its findings count as new and the change is not reviewed: %v", s.options.Since, v.beforeError))
		return
	}
	b := in.target.base
	name, _ := b.nameOf(in.file())
	changes, problems := review.Compare(review.Input{
		Before: v.before, After: v.whole, Path: in.path,
		Registries: review.ReadRegistries(b.committed, path.Dir(name)),
		KnownHosts: func() review.Hosts {
			known := review.Hosts{}
			for _, host := range slices.Concat(in.policy.Registries(), b.hosts()) {
				known.Add(host)
			}
			known.AddRegistries(review.ReadRegistries(b.tree, path.Dir(name)))
			return known
		},
	})
	for i := range changes {
		changes[i].Blocking = len(changes[i].Flags) > 0 && in.policy.Summary().Review == policy.ReviewBlock
	}
	result.changes, result.problems = changes, append(result.problems, problems...)
}

// judgeRemoved gives a verdict to each lockfile that the change removes with nothing in
// its place. It has only changes and cleared findings.
func (s *Scanner) judgeRemoved(ctx context.Context, verdicts []*verdict) ([]*verdict, error) {
	type refFile struct {
		base *base
		name string
	}
	accounted := map[refFile]bool{}
	for _, v := range verdicts {
		for _, name := range v.predecessors {
			accounted[refFile{v.input.target.base, name}] = true
		}
	}
	var removed []*verdict
	for _, t := range s.targets {
		if t.base == nil || t.isFile {
			continue
		}
		for _, inRepository := range t.base.lockfiles[t.inRepository] {
			old := t.base.vanished().byName[inRepository]
			if old == nil || !t.base.scanned[inRepository] || accounted[refFile{t.base, inRepository}] {
				continue
			}
			accounted[refFile{t.base, inRepository}] = true
			name, _ := within(t.inRepository, inRepository)
			in := s.newInput(t, name)
			before, err := s.matchBefore(ctx, in, []*lockfile.Graph{old}, matches{})
			if err != nil {
				return nil, err
			}
			result := &verdict{input: in}
			s.reviewChange(in, view{before: []*lockfile.Graph{old}}, result)
			// A project that is still there has only lost its lockfile, and none of its flaws.
			if _, err := fs.Stat(os.DirFS(t.dir), path.Join(path.Dir(name), "package.json")); err != nil {
				result.cleared = before.clearedBy(in, matches{})
			}
			removed = append(removed, result)
		}
	}
	return removed, nil
}

// readHosts lists the hosts that any of the ref's scanned lockfiles downloads from.
func (b *base) readHosts() []string {
	known := review.Hosts{}
	for name := range b.scanned {
		if g, err := inventory.Read(b.tree, name); err == nil {
			known.AddLockfile(g)
		}
	}
	var hosts []string
	for host := range known {
		hosts = append(hosts, host)
	}
	return hosts
}

// committedFiles is a working tree without the files that git does not track. A .npmrc
// that a developer or a CI job keeps there is no part of the change.
type committedFiles struct {
	base    *base
	disk    fs.FS
	tracked func() map[string]bool
}

func newCommittedFiles(ctx context.Context, b *base, disk fs.FS) committedFiles {
	return committedFiles{b, disk, sync.OnceValue(func() map[string]bool {
		names, err := gitref.Tracked(ctx, b.root)
		if err != nil {
			return nil
		}
		return setOf(names)
	})}
}

func (c committedFiles) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(c.disk, name)
	// Where git cannot say, the file counts.
	if err == nil && !c.base.files[name] && c.tracked() != nil && !c.tracked()[filepath.ToSlash(name)] {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return info, err
}

func (c committedFiles) Open(name string) (fs.File, error) {
	if _, err := c.Stat(name); err != nil {
		return nil, err
	}
	return c.disk.Open(name)
}
