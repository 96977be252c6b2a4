package inventory

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"syscall"
)

var (
	errOutside  = errors.New("the link leads out of the file system")
	errLinkLoop = errors.New("the links form a loop")
)

// isAbsent reports whether an error only means that there is no such folder or file.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) || errors.Is(err, errLinkLoop)
}

// linkResolver is filepath.EvalSymlinks for an fs.FS, and asks about each path once.
type linkResolver struct {
	fsys  fs.FS
	known map[string]resolvedPath
}

type resolvedPath struct {
	path string
	err  error
}

func newLinkResolver(fsys fs.FS) *linkResolver {
	return &linkResolver{fsys: fsys, known: map[string]resolvedPath{".": {path: "."}}}
}

// noteReal saves asking about a path that is known to have no link in it.
func (l *linkResolver) noteReal(name string) { l.known[name] = resolvedPath{path: name} }

func (l *linkResolver) realOrSame(name string) string {
	if target, err := l.real(name); err == nil {
		return target
	}
	return name
}

// real returns name without links. With errOutside, it returns the target as the link gives it.
func (l *linkResolver) real(name string) (string, error) {
	if !fs.ValidPath(name) {
		return name, errOutside
	}
	result, ok := l.known[name]
	if !ok {
		l.known[name] = resolvedPath{err: errLinkLoop} // for a link that leads back here
		result.path, result.err = l.resolve(name)
		l.known[name] = result
	}
	return result.path, result.err
}

func (l *linkResolver) resolve(name string) (string, error) {
	dir, err := l.real(path.Dir(name))
	if err != nil {
		return dir, err
	}
	if name = path.Join(dir, path.Base(name)); l.known[name].path != "" {
		return l.known[name].path, l.known[name].err
	}
	info, err := fs.Lstat(l.fsys, name)
	// Windows' junctions, which pnpm makes, are irregular files to Go.
	if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return name, err
	}
	target, err := fs.ReadLink(l.fsys, name)
	if err != nil {
		return name, err
	}
	rooted := filepath.ToSlash(target[len(filepath.VolumeName(target)):])
	if !path.IsAbs(rooted) {
		return l.real(path.Join(dir, rooted))
	}
	// The file system's top may be the disk's, or that of an unpacked image.
	resolved, err := l.real(path.Clean("." + path.Clean(rooted)))
	if _, statErr := fs.Stat(l.fsys, name); isAbsent(err) && statErr == nil {
		return rooted, errOutside
	}
	return resolved, err
}
