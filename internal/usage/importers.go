package usage

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/loads"
	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// importers are the dependents of a finding that no condition accounts for, sorted by what can be said of them.
type importers struct {
	// read have their code held against the condition.
	read []*match.Matcher
	// imports are their lines that load the package, and doubts those of which the condition can tell nothing.
	imports, doubts []match.Mark
	// unread keep the verdict unknown. The app cannot load tools, which do not.
	unread, tools []string
}

func (b *batch) importersOf(s *scope, rule *rules.Rule, condition *rules.Condition) importers {
	var found importers
	if b.graph == nil {
		return found
	}
	unread, tools := map[string]bool{}, map[string]bool{}
	install := b.wholeInstall(s)
	walk := importerWalk{batch: b, scope: s, condition: condition, found: &found, unread: unread, seen: map[*loads.Package]bool{}}
	if install != nil {
		walk.start(install.Copies(s.query.Package, s.query.Version))
	}
	// A verdict on a package that the app loads is about the app. It is not where any use is exposed, or the flaw is a tool's.
	leavesOutTools := rule.Kind != rules.Always && !s.named.concernsTool && slices.ContainsFunc(s.copies(), b.appLoads)
	for _, i := range s.unmodelled(s.named.dependents) {
		entry := b.graph.Packages[i]
		switch {
		case install != nil && b.knowsLoadedFiles(i, install):
			// One that never imports the package may be handed its objects, as a plugin is.
			for _, dependent := range install.Copies(entry.Name, entry.Version) {
				walk.read(dependent)
			}
		case leavesOutTools && !b.appMayLoad(i):
			tools[entry.Name] = true
		default:
			unread[entry.Name] = true
		}
	}
	found.unread = slices.Sorted(maps.Keys(unread))
	found.tools = slices.Sorted(maps.Keys(tools))
	return found
}

// wholeInstall returns what the app loads, unless that lacks the finding's package or one that leads to it.
func (b *batch) wholeInstall(s *scope) *loads.Result {
	install := b.loading().install
	if install == nil || len(install.Copies(s.query.Package, s.query.Version)) == 0 {
		return nil
	}
	leading := b.reaching(s.copies())
	for _, doubt := range install.Doubts {
		if doubt.Kind == loads.Absent && slices.ContainsFunc(b.entriesByName[doubt.Name], func(i int) bool { return leading[i] }) {
			return nil
		}
	}
	return install
}

// knowsLoadedFiles reports whether the install shows all that the app loads of an entry.
// It does not if a package above it was followed only through the lockfile.
func (b *batch) knowsLoadedFiles(entry int, install *loads.Result) bool {
	for i := range b.reaching([]int{entry}) {
		above := b.graph.Packages[i]
		matters := i == entry || (b.loading().steps[i] != nil && !isOwn(above))
		if matters && len(install.Copies(above.Name, above.Version)) == 0 {
			return false
		}
	}
	return true
}

// importerWalk goes up from the installed copies of a finding's package, as scope.unmodelled does in the lockfile.
type importerWalk struct {
	*batch
	scope     *scope
	condition *rules.Condition
	copies    []*loads.Package
	found     *importers
	unread    map[string]bool
	// seen holds the packages whose importers have been looked at.
	seen map[*loads.Package]bool
}

func (w *importerWalk) start(copies []*loads.Package) {
	w.copies = copies
	for _, loaded := range copies {
		w.above(loaded, true)
	}
	if len(w.found.read) > 0 {
		for _, loaded := range copies {
			w.found.doubts = append(w.found.doubts, w.installedCode(loaded).Patches()...)
		}
	}
}

// above reads the importers of a package. It is inRule if it is the finding's, or one that a condition accounts for.
func (w *importerWalk) above(loaded *loads.Package, inRule bool) {
	if w.seen[loaded] {
		return
	}
	w.seen[loaded] = true
	for importer, edges := range edgesByImporter(loaded) {
		switch {
		case w.isPassive(importer.Name, loaded.Name) || slices.Contains(w.copies, importer):
		case !w.reallyImports(importer, loaded, edges):
		case slices.Contains(w.scope.named.dependents, importer.Name):
			w.above(importer, true)
		case inRule && !w.speaksOf(loaded.Name):
			w.unread[importer.Name] = true
		default:
			w.read(importer)
			if inRule {
				w.checkImports(importer, loaded, edges)
			}
			// A member that is known only by its name may be used by whoever gets an object from the importer.
			if w.scope.named.looksByName {
				w.above(importer, false)
			}
		}
	}
}

// edgesByImporter yields the installed packages that lead into loaded, in the order in which they were found.
func edgesByImporter(loaded *loads.Package) func(func(*loads.Package, []*loads.Edge) bool) {
	var order []*loads.Package
	edges := map[*loads.Package][]*loads.Edge{}
	for _, edge := range loaded.Importers {
		if isInstalled(edge.Importer) {
			if edges[edge.Importer] == nil {
				order = append(order, edge.Importer)
			}
			edges[edge.Importer] = append(edges[edge.Importer], edge)
		}
	}
	return func(yield func(*loads.Package, []*loads.Edge) bool) {
		for _, importer := range order {
			if !yield(importer, edges[importer]) {
				return
			}
		}
	}
}

// isInstalled is false for the project and its workspaces.
func isInstalled(p *loads.Package) bool { return p != nil && strings.Contains(p.Dir, "node_modules/") }

func isImport(edge *loads.Edge) bool { return edge.How == loads.Imported }

// reallyImports is false where the importer does not declare the package, and either gets its name from the project,
// which is a doubt there, or has it in a file that nothing imports, such as a bundle for browsers. Such a file
// counts if the project declares the package, since it may be a driver that is loaded by name.
func (w *importerWalk) reallyImports(importer, loaded *loads.Package, edges []*loads.Edge) bool {
	isGuess := func(edge *loads.Edge) bool { return edge.Importer == importer && edge.How == loads.Computed }
	isDeclared := func(edge *loads.Edge) bool { return importer.Needs(resolve.PackageIn(edge.Specifier)) }
	isPlain := func(edge *loads.Edge) bool {
		return isImport(edge) && (w.scope.isGroup() || w.scope.Declares(loaded.Name) || !slices.ContainsFunc(edge.Way(), isGuess))
	}
	return slices.ContainsFunc(edges, isPlain) || importer.Needs(loaded.Name) || slices.ContainsFunc(edges, isDeclared)
}

// speaksOf reports whether the condition says how code that imports a package meets the trigger.
// One that speaks only of a parent's options, or of a file of settings, clears no importer.
func (w *importerWalk) speaksOf(name string) bool {
	for c := range w.rules.Conditions(w.condition) {
		for _, text := range slices.Concat(c.Use, c.Call, c.Assign, c.Plugin) {
			if export, _ := rules.ParseExport(text); w.isKin(export.Package, name) {
				return true
			}
		}
		isOfFinding := c.On == nil && c.Through == nil && name == w.scope.query.Package
		isMeant := isOfFinding || slices.Contains(c.On, name) || slices.Contains(c.Through, name)
		if isMeant && (c.Method != nil || c.Property != nil || c.Route) {
			return true
		}
	}
	return false
}

func (w *importerWalk) read(importer *loads.Package) {
	code := w.installedCode(importer)
	if slices.ContainsFunc(w.found.read, func(m *match.Matcher) bool { return m.Installed == code }) {
		return
	}
	importsCopy := slices.ContainsFunc(w.copies, func(loaded *loads.Package) bool {
		return slices.ContainsFunc(loaded.Importers, func(edge *loads.Edge) bool { return edge.Importer == importer })
	})
	w.found.read = append(w.found.read, &match.Matcher{
		Solver: code.Solver, Rules: w.rules, Packages: w.packages, Memory: &w.memory, Installed: code,
		Scope: importerScope{w.scope, importsCopy},
	})
}

// checkImports raises a doubt for each way into loaded that the matcher will not see as an import of it.
func (w *importerWalk) checkImports(importer, loaded *loads.Package, edges []*loads.Edge) {
	tree := w.installedCode(importer).Solver.Program.Tree
	isOfLoaded := func(i source.Import) bool { return i.Target.Package == loaded.Name }
	// Beside a plain import, a computed name is doubted only where its module is used as the trigger says, as in the project.
	hasImport := slices.ContainsFunc(edges, isImport)
	for _, edge := range edges {
		mark := markOfEdge(edge, loaded)
		file := tree.Named(pathIn(importer, edge.From.Path))
		switch {
		case file != nil && isImport(edge) && slices.ContainsFunc(file.Imports, isOfLoaded):
			w.found.imports = append(w.found.imports, mark)
			continue
		case edge.How == loads.Computed && hasImport:
			continue
		case edge.How == loads.Named && file != nil && slices.ContainsFunc(file.Imports, isOfLoaded):
			// A UMD wrapper lists its imports again, for other loaders.
			continue
		case edge.How == loads.Named && hasImport && file != nil && loadsByName(file, loaded.Name, false) == 0:
			continue
		case edge.How == loads.Computed:
			mark.Reason = verdict.ComputedModule.About(loaded.Name)
		default:
			mark.Reason = verdict.LoadedByName.About(loaded.Name)
		}
		w.found.doubts = append(w.found.doubts, mark)
	}
}

func pathIn(p *loads.Package, name string) string {
	return strings.TrimPrefix(path.Clean(name), p.Dir+"/")
}

// importerScope is all that is loaded of one installed package.
type importerScope struct {
	*scope
	importsCopy bool
}

// Has implements match.Scope. A bundle that is too large to parse counts only if its text bears on the rule.
func (s importerScope) Has(file *source.File) bool {
	isOfRule := func(i source.Import) bool {
		return slices.ContainsFunc(s.named.packages, func(name string) bool { return s.project.isKin(name, i.Target.Package) })
	}
	return len(file.Text) <= syntax.MaxSize || s.named.looksByName || slices.ContainsFunc(file.Imports, isOfRule)
}

// Runs implements match.Scope.
func (importerScope) Runs(*resolve.Package) bool { return false }

// IsOtherCopy implements match.Scope.
func (s importerScope) IsOtherCopy(_ *source.File, target source.Target) bool {
	if target.Package == s.query.Package {
		return !s.importsCopy
	}
	return !s.isGroup() && s.isSeparateKin(target.Package)
}
