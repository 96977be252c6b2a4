package source

import (
	"context"
	"path"

	"github.com/fscan-dev/fscan/internal/code/resolve"
)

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

// ReadLoaded reads installed files, and those that Node loads from them and that follows accepts, in whatever package.
func (t *Tree) ReadLoaded(ctx context.Context, entries []string, follows func(name string) bool) error {
	t.follows = follows
	return t.ReadInstalled(ctx, entries, entries)
}

func (t *Tree) resolveLoaded(from *File, specifier string) Target {
	isModule := t.Resolver.IsModule(from.Path)
	for _, found := range t.Resolver.Load(from.Path, specifier, resolve.Conditions{Import: isModule, Require: !isModule}) {
		for _, name := range found.Files {
			if t.follows(name) && path.Ext(name) != ".node" {
				file := t.add(name)
				file.isInstalled = true
				return Target{resolve.Target{Path: name}, file}
			}
		}
	}
	target := t.Resolver.Resolve(from.Path, specifier)
	target.Path = ""
	return Target{Target: target}
}
