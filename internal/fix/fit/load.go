package fit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/lists"
)

// loads compares the subpath and the format, and reports whether the new version can be loaded.
func (c importCheck) loads() bool {
	verb := "imports"
	if c.style == required {
		verb = "requires"
	}
	subject := fmt.Sprintf("%s '%s'", verb, c.imported.Text)
	fault := c.loadFault(c.updated)
	switch {
	case fault == "":
		if c.node == "" && c.style.isRequire() && c.updated[0].isModule() {
			c.doubtAt(c.imported, subject+", which is an ES module, and the project's version of Node.js is not known")
		}
		if lost := c.lostImport(c.updated); lost != "" && c.lostImport(c.old) == "" {
			c.doubtAt(c.imported, subject+", which may fail to load: "+lost)
		}
		return true
	case c.loadFault(c.old) != "":
		c.doubtAt(c.imported, subject+", which Node.js could load from neither version")
	case c.imported.IsCaught:
		c.doubtAt(c.imported, subject+", which "+fault+", but catches the error")
	default:
		c.breakAt(c.imported, subject+", which "+fault)
	}
	return false
}

// loadFault completes "which" with why an import fails, or is empty.
func (c importCheck) loadFault(offers []*offer) string {
	if len(offers) == 0 {
		return "it no longer exports"
	}
	o := offers[0]
	if c.style == bundled {
		return ""
	}
	if why := o.whyNotRequired(o.module().File, c.node); why != "" && c.style.isRequire() {
		return "is now " + why
	}
	for _, inner := range o.importsOnLoad(o.module().File) {
		if why := o.whyNotRequired(o.fileOf(inner), c.node); why != "" && isRequire(inner) {
			return fmt.Sprintf("fails to load, since it requires '%s', %s", inner.Text, why)
		}
	}
	return ""
}

// lostImport tells of an import that loading needs, for which an installed package has no file. It is empty if there is none.
func (c importCheck) lostImport(offers []*offer) string {
	if len(offers) == 0 || c.style == bundled {
		return ""
	}
	o := offers[0]
	for _, inner := range o.importsOnLoad(o.module().File) {
		how, from := native, inner.Module.File.Path
		if isRequire(inner) {
			how = required
		}
		if resolve.IsPath(inner.Text) || strings.HasPrefix(o.resolver.Resolve(from, inner.Text).Package, "node:") {
			continue
		}
		folder, _ := o.resolver.InstalledAt(path.Dir(from), resolve.PackageIn(inner.Text))
		if folder != "" && len(o.resolver.LoadExactly(folder, subpathOf(inner.Text), how.conditions())) == 0 {
			return fmt.Sprintf("it needs '%s', which that package does not export to it", inner.Text)
		}
	}
	return ""
}

// whyNotRequired says what a file is that require cannot load, or is empty.
func (o *offer) whyNotRequired(file *source.File, node string) string {
	switch {
	case !isScript(file) || !o.isModuleFile(file):
		return ""
	case cannotRequireModules(node):
		return fmt.Sprintf("an ES module that Node.js %s cannot require", nodeWords(node))
	case o.awaitsOnLoad(file):
		return "an ES module with a top-level await, and cannot be required"
	}
	return ""
}

func isScript(file *source.File) bool { return file != nil && path.Ext(file.Path) != ".json" }

func (o *offer) isModule() bool { return o.isModuleFile(o.module().File) }

// isModuleFile reports whether a file is an ES module, by its name or by its syntax.
func (o *offer) isModuleFile(file *source.File) bool {
	module := o.read().Module(file)
	return o.resolver.IsModule(file.Path) || (module.Problem == "" && module.Exports == module.Namespace)
}

func isRequire(imported *syntax.Node) bool { return imported.Is(syntax.Required | syntax.Wrapped) }

func (o *offer) fileOf(imported *syntax.Node) *source.File {
	return o.read().tree.Resolve(imported.Module.File, imported.Text).File
}

// importsOnLoad returns the imports that surely run when a file is loaded, in it and in all that it so loads.
func (o *offer) importsOnLoad(start *source.File) (imports []*syntax.Node) {
	seen := map[*source.File]bool{}
	for queue := []*source.File{start}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if !isScript(file) || seen[file] {
			continue
		}
		seen[file] = true
		for _, imported := range o.read().Module(file).Imports {
			if imported.Within == nil && !imported.IsGuarded && !imported.IsCaught && !imported.Is(syntax.Dynamic|syntax.Computed) {
				imports, queue = append(imports, imported), append(queue, o.fileOf(imported))
			}
		}
	}
	return imports
}

// awaitsOnLoad reports whether a file, or one that it imports, has a top-level await.
func (o *offer) awaitsOnLoad(start *source.File) bool {
	files := append(lists.Map(o.importsOnLoad(start), o.fileOf), start)
	return slices.ContainsFunc(files, func(file *source.File) bool {
		return isScript(file) && slices.ContainsFunc(o.read().Module(file).Awaits, func(a syntax.Await) bool { return a.Function == nil })
	})
}

func subpathOf(specifier string) string {
	subpath, _, _ := strings.Cut(strings.TrimPrefix(specifier, resolve.PackageIn(specifier)), "?")
	return strings.TrimPrefix(subpath, "/")
}
