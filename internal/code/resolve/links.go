package resolve

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// RealName returns a name with every link in it followed, as Node knows a module.
// It is "" if nothing is there, or if a link leads out of the file system.
func (r *Resolver) RealName(name string) string {
	if name == "." {
		return name
	}
	if known, ok := r.realNames[name]; ok || !fs.ValidPath(name) {
		return known
	}
	dir := r.RealName(path.Dir(name))
	if dir == "" {
		return ""
	}
	found := path.Join(dir, path.Base(name))
	entry := r.Entry(found)
	if entry == nil {
		return ""
	}
	// Windows' junctions are irregular files.
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		r.realNames[name] = "" // A circle of links ends here.
		target, err := fs.ReadLink(r.fsys, found)
		if err != nil || path.IsAbs(target) || filepath.IsAbs(target) {
			return ""
		}
		found = r.RealName(path.Join(dir, filepath.ToSlash(target)))
	}
	r.realNames[name] = found
	return found
}

// InstalledAt returns the real folder of the package that a file in dir gets by that name, or "".
// isThere is set even if it cannot be reached, as when its link leads out of the file system.
func (r *Resolver) InstalledAt(dir, name string) (folder string, isThere bool) {
	for {
		candidate := path.Join(dir, "node_modules", name)
		if parent := r.RealName(path.Dir(candidate)); parent != "" && r.Entry(path.Join(parent, path.Base(name))) != nil {
			return r.RealName(candidate), true
		}
		if dir == "." {
			return "", false
		}
		dir = path.Dir(dir)
	}
}

// FolderOf returns the folder of the package that holds a file. In a node_modules that is
// the one that was installed, whatever manifests lie deeper in it.
func (r *Resolver) FolderOf(file string) string {
	i := strings.LastIndex("/"+file, "/node_modules/")
	if i < 0 {
		return r.Owner(path.Dir(file)).Dir
	}
	start := i + len("node_modules/")
	return file[:start] + PackageIn(file[start:])
}

// PackageIn returns the name of the package that a bare specifier starts with.
func PackageIn(specifier string) string {
	name, _ := splitSpecifier(specifier)
	return name
}
