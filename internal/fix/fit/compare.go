package fit

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Project is the lockfile's folder, with the project's source and node_modules, before and after some changes.
type Project struct {
	Before, After fs.FS
	// Node is the version that the project runs on, or "".
	Node string
}

// Change is one package's move to another version.
type Change struct {
	Name, From, To string
	// ByProject is set if the project declares the package.
	ByProject bool
	// Forced names the dependents whose declared range no longer admits To.
	Forced []string
}

// Compare holds each use of a changed package against its new version, and gives a result for each change.
func Compare(ctx context.Context, p Project, changes []Change) []Result {
	before, after := newInstall(ctx, p.Before), newInstall(ctx, p.After)
	own := sync.OnceValue(after.ownCode)
	return lists.Map(changes, func(change Change) Result {
		c := &comparison{Change: change, before: before, after: after, node: p.Node}
		c.comparePlugins()
		if change.ByProject {
			c.compareProject(own())
		}
		for _, name := range change.Forced {
			c.compareDependent(name)
		}
		if !change.ByProject && len(change.Forced) == 0 {
			c.doubt("no importer of it was compared")
		}
		if ctx.Err() != nil {
			return Result{Verdict: Unchecked, Reason: "the comparison was interrupted"}
		}
		return c.result()
	})
}

// comparison gathers what is found of one change.
type comparison struct {
	Change
	before, after *install
	node          string
	breaks        []Break
	doubts        []string
}

func (c *comparison) doubt(format string, args ...any) {
	c.doubts = append(c.doubts, fmt.Sprintf(format, args...))
}

func (c *comparison) doubtAt(n *syntax.Node, reason string) {
	c.doubt("%s:%d %s", n.Module.File.Path, n.Line(), reason)
}

func (c *comparison) breakAt(n *syntax.Node, reason string) {
	c.breaks = append(c.breaks, Break{n.Module.File.Path, n.Line(), reason})
}

func (c *comparison) result() Result {
	switch {
	case len(c.breaks) > 0:
		slices.SortFunc(c.breaks, func(a, b Break) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason))
		})
		return Result{Verdict: Breaks, Breaks: slices.Compact(c.breaks)}
	case len(c.doubts) > 0:
		return Result{Verdict: Unchecked, Reason: c.doubts[0]}
	}
	return Result{Verdict: Checked}
}

func (c *comparison) isNew(p *resolve.Package) bool { return c.is(p, c.To) }

func (c *comparison) is(p *resolve.Package, version string) bool {
	return p != nil && p.Name == c.Name && strings.TrimPrefix(versionOf(p), "v") == version
}

// NotImported is the reason for which a package that the project never imports is Unchecked.
const NotImported = "no import of it was found in the project's code, which may run it as a command or name it in settings"

// ImportsAny reports whether a project's own code imports one of some packages. It needs no install.
func ImportsAny(ctx context.Context, project fs.FS, names []string) bool {
	return slices.ContainsFunc(newInstall(ctx, project).ownCode().tree.Files, func(file *source.File) bool {
		return slices.ContainsFunc(file.Imports, func(i source.Import) bool { return slices.Contains(names, i.Target.Package) })
	})
}

// ownCode reads the source of all workspaces.
func (in *install) ownCode() code {
	tree := source.New(in.fsys)
	dirs := lists.Map(tree.Resolver.Workspaces("."), func(p *resolve.Package) string { return p.Dir })
	_ = tree.Read(in.ctx, dirs) // It fails only with ctx, which Compare looks at.
	return codeOf(in.ctx, tree)
}

func (c *comparison) compareProject(own code) {
	if !c.compareImports(own) {
		c.doubt(NotImported)
	}
	for _, imported := range own.computedImports() {
		targets, starts := own.Targets(imported)
		isIt := func(target source.Target) bool { return target.Package == c.Name }
		mayBeIt := func(start string) bool { return source.MayName(start, c.Name) }
		if slices.ContainsFunc(targets, isIt) || slices.ContainsFunc(starts, mayBeIt) {
			c.doubtAt(imported, "may load it by a computed name")
		}
	}
	// The command of a tool is a use too, beside the imports in its settings.
	for _, p := range c.after.copies(c.Name) {
		for _, command := range own.tree.Commands {
			runsIt := func(word string) bool { return word != "" && c.after.resolver.LoadCommands(p.Dir, word) != nil }
			if c.isNew(p) && slices.ContainsFunc(command.Words(), runsIt) {
				c.doubt("%s runs it as a command, whose options are not compared", command.Path)
			}
		}
	}
}

func (c *comparison) compareDependent(name string) {
	isFound := false
	for _, dependent := range c.after.copies(name) {
		if !slices.ContainsFunc(c.after.dependenciesOf(dependent), c.isNew) {
			continue
		}
		resolver := c.after.resolver
		entries := slices.Concat(resolver.LoadEntries(dependent.Dir, resolve.Conditions{}), resolver.LoadCommands(dependent.Dir, ""))
		loaded := packageCode(c.after.ctx, c.after.fsys, dependent.Dir, entries)
		isFound = c.compareImports(loaded) || isFound
		for _, imported := range loaded.computedImports() {
			c.doubtAt(imported, "loads a file by a computed name")
		}
	}
	if !isFound {
		c.doubt("no import of it was found in %s", name)
	}
}

func (c code) computedImports() (found []*syntax.Node) {
	for _, loader := range c.Modules(c.tree.Loaders) {
		computed, _ := lists.Partition(loader.Imports, func(n *syntax.Node) bool { return n.Is(syntax.Computed) })
		found = append(found, computed...)
	}
	return found
}

// compareImports compares the imports of the new version in some code, and reports whether there are any.
func (c *comparison) compareImports(importer code) (isFound bool) {
	for _, file := range importer.tree.Files {
		if file.Problem != "" {
			c.doubt("%s %s", file.Path, file.Problem)
		}
		if !slices.ContainsFunc(file.Imports, func(i source.Import) bool { return i.Target.Package == c.Name }) || c.isApart(file) {
			continue
		}
		module := importer.Module(file)
		if module.Problem != "" {
			c.doubt("%s %s", file.Path, module.Problem)
		}
		for _, imported := range module.Imports {
			if !imported.Is(syntax.Computed) && importer.tree.Resolve(file, imported.Text).Package == c.Name {
				isFound = c.compareImport(importer, imported) || isFound
			}
		}
	}
	if importer.Exhausted() {
		c.doubt("there is more code than the limits allow to be followed")
	}
	return isFound
}

// isApart reports whether a file belongs to another project in the same folder, which has an install of its own.
func (c *comparison) isApart(file *source.File) bool {
	isWorkspace := slices.ContainsFunc(c.after.workspaces, func(p *resolve.Package) bool { return p.Dir == file.Owner.Dir })
	return !isWorkspace && !isInstalled(file.Owner) && (file.Owner.Locked || file.Owner.Declares(c.Name))
}

// versionsFor returns the old and the new copy that an import loads. Either is nil if it is not that of the change.
func (c *comparison) versionsFor(imported *syntax.Node) (old, updated *resolve.Package) {
	file, name := imported.Module.File, resolve.PackageIn(imported.Text)
	if updated = c.after.seenFrom(path.Dir(file.Path), name); !c.isNew(updated) {
		return nil, nil
	}
	// A workspace may have had another version, which is another change's.
	if had := c.before.seenFrom(path.Dir(file.Path), name); had != nil && !isInstalled(file.Owner) && !c.is(had, c.From) {
		return nil, nil
	}
	for _, p := range c.before.copies(c.Name) {
		if c.is(p, c.From) {
			return p, updated
		}
	}
	return nil, updated
}
