package source

import "context"

// ReadInstalled reads the files of one installed package, which is all of the tree's file system.
// Entries are those of names that other packages import.
func (t *Tree) ReadInstalled(ctx context.Context, names, entries []string) error {
	for _, name := range names {
		t.add(name).isInstalled = true
	}
	for _, name := range entries {
		t.add(name).isImportedByOthers = true
	}
	err := t.Read(ctx, nil)
	for _, file := range t.Files {
		// Whatever its name, the file is loaded.
		file.Test = false
	}
	return err
}

// Named returns the file of that name, if the tree has it.
func (t *Tree) Named(name string) *File { return t.byPath[name] }
