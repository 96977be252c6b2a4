package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/files/journal"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/scan"
)

// writeBack writes all of changed or none of it, and none if any file that the fix was
// worked out from no longer reads as it did. writes groups the files by their lockfile.
func writeBack(read, changed map[string][]byte, writes map[string][]string) error {
	for _, file := range slices.Sorted(maps.Keys(read)) {
		if now, err := atomicfile.ReadIfPresent(file); err != nil || !bytes.Equal(now, read[file]) {
			return refusal.New(refusal.Changed, "Run fscan fix again.",
				"%s changed while fscan was working, so nothing was written.", filepath.Base(file))
		}
	}
	// Two lockfiles in one folder share a journal.
	changes, owners := map[string][]journal.Change{}, map[string]string{}
	for lockfile, files := range writes {
		dir := filepath.Dir(lockfile)
		owners[dir] = lockfile
		for _, file := range files {
			name, _ := filepath.Rel(dir, file) // It was made from dir.
			changes[dir] = append(changes[dir], journal.Change{Path: filepath.ToSlash(name), Old: read[file], New: changed[file]})
		}
	}
	folders := slices.Sorted(maps.Keys(changes))
	for i, dir := range folders {
		if err := journal.Apply(dir, owners[dir], changes[dir]); err != nil {
			return rollBack(folders[:i+1], err)
		}
	}
	var err error
	for _, dir := range folders {
		err = errors.Join(err, journal.Commit(dir))
	}
	return err
}

func rollBack(folders []string, cause error) error {
	for _, dir := range folders {
		if err := journal.Undo(dir, func(string) bool { return true }); err != nil {
			return fmt.Errorf("%w; and the files already changed in %s could not be put back: %w", cause, dir, err)
		}
	}
	return refusal.New(refusal.WriteFailed, "Mend that and run fscan fix again.",
		"Nothing was changed, because a file could not be written: %v.", cause)
}

// undoInterrupted puts back what a killed run half wrote. It returns, by lockfile, why that was not done.
func undoInterrupted(options *Options, projects []scan.Project) (stuck map[string]error, undone bool) {
	stuck = map[string]error{}
	for _, p := range projects {
		dir := filepath.Dir(p.File)
		if !journal.Pending(os.DirFS(dir), ".") {
			continue
		}
		if options.DryRun {
			stuck[p.Path] = refusal.New(refusal.Interrupted, "Run fscan fix without --dry-run, which undoes that first.",
				"An earlier fscan fix was interrupted while it wrote this project.")
		} else if err := journal.Undo(dir, func(name string) bool { return isEditable(dir, name) }); err != nil {
			stuck[p.Path] = refusal.New(refusal.Interrupted,
				"Restore the lockfile and the manifests, then delete "+journal.FileName+".",
				"An earlier fscan fix was interrupted while it wrote this project, and that cannot be undone: %v.", err)
		} else {
			options.progress("Undid the half-written changes of an interrupted run to %s", p.Path)
			undone = true
		}
	}
	return stuck, undone
}

// removeLeftovers deletes the temporary files of a killed run. One that was killed while it
// wrote its journal left no other sign, so every folder that a fix writes to is looked at.
func removeLeftovers(projects []scan.Project) {
	for _, p := range projects {
		atomicfile.RemoveLeftovers(p.File)
		for _, root := range p.Graph.Roots {
			atomicfile.RemoveLeftovers(filepath.Join(filepath.Dir(p.File), p.Graph.Packages[root].Dir, project.FileName))
		}
	}
}

// isEditable reports whether a fix could have written a file. A journal may have come
// with the project, so it gets no further than that.
func isEditable(dir, name string) bool {
	names := append(project.LockfileNames(), project.FileName, project.YAMLFileName, project.PNPMSettings, project.BerrySettings)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(name) // It refuses a path or a link that leads outside.
	return (err == nil || errors.Is(err, fs.ErrNotExist)) && filepath.IsLocal(name) && slices.Contains(names, path.Base(name))
}
