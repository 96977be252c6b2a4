package lockfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/archive"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

const (
	// maxArchiveSize is that of one file, and archiveBudget that of all of a lockfile's, unpacked.
	maxArchiveSize = 64 << 20
	archiveBudget  = 512 << 20
	// searchCost is taken from the budget for each place in which an archive is looked for.
	searchCost = 4 << 10
)

// archives opens the archives that are committed with a project, each once.
type archives struct {
	*comparison
	budget int64
	opened map[string]openedArchive
}

type openedArchive struct {
	archive.Contents
	digest string
	err    error
}

func newArchives(c *comparison) *archives {
	return &archives{comparison: c, budget: archiveBudget, opened: map[string]openedArchive{}}
}

func (p *Package) isCommittedArchive() bool {
	address := p.Download.Address
	// In a registry's entry, pnpm and Yarn take a bare path to be in the registry.
	isOnDisk := p.Source == Tarball || strings.HasPrefix(address, "file:")
	return isOnDisk && p.Download.Host == "" && spec.IsArchive(spec.LocalPath(address))
}

// identify gives an entry the name and version that are in its archive, or else doubts it.
func (a *archives) identify(p *Package) {
	file := spec.LocalPath(p.Download.Address)
	found := a.find(file)
	p.Download.Name, p.Download.Version = found.Name, found.Version
	switch {
	case found.err != nil:
		message := fmt.Sprintf("the archive %.200s cannot be identified: %v", file, textfile.Cause(found.err))
		a.doubt(p.Line, message, file, found.digest, p.Integrity)
	case found.BringsMore:
		a.doubt(p.Line, fmt.Sprintf("the archive %.200s brings further packages inside it", file), file, found.digest)
	}
}

// find looks beside the lockfile and, since Berry and Bun count from the one that asks, in each workspace.
func (a *archives) find(file string) openedArchive {
	roots := a.Roots[:1]
	if a.Format == Berry || a.Format == Bun {
		roots = a.Roots
	}
	found := openedArchive{err: fs.ErrNotExist}
	for _, root := range roots {
		if a.budget -= searchCost; a.budget <= 0 {
			return openedArchive{err: archive.ErrTooLarge}
		}
		name := a.beside(a.Packages[root].Dir, file)
		if strings.HasPrefix(file, "/") || !fs.ValidPath(name) {
			continue
		}
		if _, isOpened := a.opened[name]; !isOpened {
			a.opened[name] = a.open(name)
		}
		switch next := a.opened[name]; {
		case errors.Is(next.err, fs.ErrNotExist):
		case errors.Is(found.err, fs.ErrNotExist):
			found = next
		case next.digest != found.digest:
			return openedArchive{digest: found.digest + next.digest, err: errors.New("two workspaces have a file of that name")}
		}
	}
	return found
}

func (a *archives) open(name string) openedArchive {
	info, err := fs.Stat(a.fsys, name)
	switch {
	case err != nil:
		return openedArchive{err: err}
	case !info.Mode().IsRegular():
		return openedArchive{err: textfile.ErrNotRegular}
	case info.Size() > min(maxArchiveSize, a.budget):
		return openedArchive{digest: fmt.Sprint(info.Size()), err: archive.ErrTooLarge}
	}
	file, err := a.fsys.Open(name)
	if err != nil {
		return openedArchive{err: err}
	}
	defer file.Close()
	a.budget -= info.Size()
	digest := sha256.New()
	bytes := io.TeeReader(io.LimitReader(file, maxArchiveSize), digest)
	contents, err := archive.Read(bytes, &a.budget)
	_, _ = io.Copy(io.Discard, bytes) // The digest is of the whole file, even a bad one.
	return openedArchive{contents, string(digest.Sum(nil)), err}
}
