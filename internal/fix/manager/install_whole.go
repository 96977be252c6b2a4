package manager

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// InstallWhole makes dir, a folder from NewFolder, an installed copy of the whole project with the files f.
// The manager sees the source, which it packs for a local dependency, but nothing that could steer it.
func (s *Sandbox) InstallWhole(ctx context.Context, m Manager, g *lockfile.Graph, f edit.Files, dir string) error {
	folders := []string{s.original(s.root)}
	for i := range g.Packages {
		if local := s.original(g.Packages[i].Dir); !isWithin(folders[0], local) && !isWithin(local, folders[0]) {
			folders = append(folders, local)
		}
	}
	place := func(file string) string {
		return filepath.Join(s.topOf(dir), strings.TrimPrefix(s.mirror(file), s.temp))
	}
	var later []string
	for _, folder := range folders {
		err := s.walkProject(folder, func(file string, entry fs.DirEntry) error {
			if entry.IsDir() {
				return os.MkdirAll(place(file), 0o755)
			}
			if !entry.Type().IsRegular() || s.maySteer(folder, file) {
				later = append(later, file)
				return nil
			}
			return copyEntry(file, place, folders)
		})
		if err != nil {
			return err
		}
	}
	if err := m.Install(ctx, f, dir); err != nil {
		return err
	}
	for _, file := range later {
		if err := copyEntry(file, place, folders); err != nil {
			return err
		}
	}
	for file, text := range s.Changed(f) {
		// It may be a link, and that may lead to the user's own file.
		if err := errors.Join(os.RemoveAll(place(file)), writeCreating(place(file), text)); err != nil {
			return err
		}
	}
	return nil
}

// walkProject visits all in a folder but its history and what an install made.
func (s *Sandbox) walkProject(folder string, visit func(file string, entry fs.DirEntry) error) error {
	left := []string{".git", "node_modules", ".pnp.cjs", ".pnp.js", ".pnp.loader.mjs", "install-state.gz"}
	// The trailing separator follows a link to the folder itself.
	return filepath.WalkDir(folder+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		switch isLeft := file == s.temp || slices.Contains(left, filepath.Base(file)); {
		case errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrNotExist):
			return nil // The command could not read it in place either.
		case err != nil:
			return err
		case isLeft && entry.IsDir():
			return filepath.SkipDir
		case isLeft:
			return nil
		}
		return visit(file, entry)
	})
}

// maySteer reports whether a manager might read a file by its name or its place.
func (s *Sandbox) maySteer(folder, file string) bool {
	relative, _ := filepath.Rel(folder, file) // The walk found it there.
	isHidden := strings.Contains("/"+filepath.ToSlash(relative), "/.")
	isAtTheTop := filepath.Dir(file) == s.projectDir || filepath.Dir(file) == s.original(s.root)
	isManifest := slices.Contains([]string{project.FileName, project.YAMLFileName, project.JSON5FileName}, filepath.Base(file))
	return isHidden || isAtTheTop || isManifest || s.isSettings(filepath.Base(file))
}

// copyEntry copies a file to its place. A link into the copied folders leads to their copy.
func copyEntry(file string, place func(string) string, folders []string) error {
	info, err := os.Lstat(file)
	if err == nil {
		err = os.RemoveAll(place(file))
	}
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(file)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(file), target)
		}
		if slices.ContainsFunc(folders, func(folder string) bool { return isWithin(folder, target) }) {
			target = place(target)
		}
		return os.Symlink(target, place(file))
	case !info.Mode().IsRegular():
		return nil
	}
	source, err := os.Open(file)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(place(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
