package usage

import (
	"context"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/loads"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
	"github.com/fscan-dev/fscan/lockfile"
)

// installWalk turns what the app's files load into steps to the lockfile's entries.
type installWalk struct {
	*app
	result *loads.Result
	// starts has the step of the root that each request was made for.
	starts map[requestKey]*loadStep
}

type requestKey struct {
	from      loads.Place
	specifier string
}

// followInstall follows files through node_modules, and packages through the lockfile wherever files cannot tell.
// The result is nil if there is no install that agrees with the lockfile.
func (a *app) followInstall(ctx context.Context) (*loads.Result, []*loadStep) {
	if a.tree.Resolver.Entry(path.Join(path.Dir(a.graph.Path), "node_modules")) == nil {
		return nil, nil
	}
	w := &installWalk{app: a, starts: map[requestKey]*loadStep{}}
	var err error
	// Judge reports the end of ctx, which is the only error.
	if w.result, err = loads.Follow(ctx, a.fsys, w.requests()); err != nil || !w.agrees() {
		return nil, nil
	}
	steps := make([]*loadStep, len(a.graph.Packages))
	byPackage := w.stepsToPackages()
	for _, loaded := range w.result.Packages {
		for _, entry := range w.entriesOf(loaded) {
			if step := byPackage[loaded]; step.strength() > steps[entry].strength() {
				steps[entry] = step
			}
		}
	}
	for entry, step := range a.followPackages(w.unfollowed(steps, byPackage)) {
		if step.strength() > steps[entry].strength() {
			steps[entry] = step
		}
	}
	return w.result, steps
}

func (w *installWalk) requests() loads.Program {
	program := loads.Program{IsBundled: w.isBundled}
	seen := map[loads.Request]bool{}
	for _, root := range w.roots {
		request := loads.Request{Specifier: root.specifier, Command: root.command, IsUnsure: !root.step.isSure()}
		if root.specifier == "" && root.step.strength() > mayBundle && root.step.Path != "" {
			// The lockfile says what it loads, but those who read importers need its files too.
			request.Specifier = w.graph.Packages[root.entry].Name
		}
		request.From.Path = path.Dir(root.step.Path)
		if request.Specifier == "" || seen[request] {
			continue
		}
		seen[request] = true
		request.From = loads.Place{Path: root.step.Path, Line: root.step.Line()}
		if key := (requestKey{request.From, request.Specifier}); w.starts[key] == nil {
			w.starts[key] = root.step
		}
		program.Requests = append(program.Requests, request)
		if !root.step.isImported && root.command == "" {
			program.Named = append(program.Named, request)
		}
	}
	return program
}

func isCopyOf(loaded *loads.Package, entry lockfile.Package) bool {
	return entry.Name == loaded.Name && (entry.Version == loaded.Version || entry.Source != lockfile.Registry)
}

func (w *installWalk) entriesOf(loaded *loads.Package) []int {
	return slices.DeleteFunc(slices.Clone(w.entriesByName[loaded.Name]), func(i int) bool { return !isCopyOf(loaded, w.graph.Packages[i]) })
}

// agrees reports whether something is installed, and each package that is loaded has the version that the lockfile gives its importer.
func (w *installWalk) agrees() bool {
	for _, loaded := range w.result.Packages {
		if len(w.entriesByName[loaded.Name]) > 0 && len(w.entriesOf(loaded)) == 0 {
			return false
		}
		checked := map[*loads.Package]bool{}
		for _, edge := range loaded.Importers {
			if edge.How != loads.Imported || (edge.Importer != nil && checked[edge.Importer]) {
				continue
			}
			checked[edge.Importer] = true
			locked := w.lockedFor(edge.Importer, edge.From, packageIn(edge.Specifier))
			isNamesake := func(entry int) bool { return w.graph.Packages[entry].Name == loaded.Name }
			isLoaded := func(entry int) bool { return isCopyOf(loaded, w.graph.Packages[entry]) }
			if slices.ContainsFunc(locked, isNamesake) && !slices.ContainsFunc(locked, isLoaded) {
				return false
			}
		}
	}
	return len(w.result.Packages) > 0
}

// lockedFor returns the entries that the lockfile gives an installed package for a name, or the project if importer is nil.
func (w *installWalk) lockedFor(importer *loads.Package, from loads.Place, name string) []int {
	var dependencies []lockfile.Dependency
	if importer == nil {
		dependencies, _ = w.declaredFor(w.tree.Resolver.Owner(path.Dir(from.Path)), name)
	} else {
		for _, entry := range w.entriesOf(importer) {
			dependencies = append(dependencies, w.graph.Packages[entry].Dependencies...)
		}
	}
	var entries []int
	for _, dependency := range dependencies {
		if dependency.Name == name {
			entries = append(entries, dependency.To)
		}
	}
	return entries
}

// stepsToPackages leaves out the packages that others need only to be installed.
func (w *installWalk) stepsToPackages() map[*loads.Package]*loadStep {
	steps := map[*loads.Package]*loadStep{}
	imports := map[*loads.Package][]*loads.Package{}
	for _, loaded := range w.result.Packages {
		for _, edge := range loaded.Importers {
			if !isForInstalling(edge, loaded) {
				imports[edge.Importer] = append(imports[edge.Importer], loaded)
			}
		}
	}
	for pending := imports[nil]; len(pending) > 0; pending = pending[1:] {
		if loaded := pending[0]; steps[loaded] == nil {
			steps[loaded] = w.stepAlong(loaded.Entry.Way())
			pending = append(pending, imports[loaded]...)
		}
	}
	return steps
}

// isForInstalling takes a fixed import at its word.
func isForInstalling(edge *loads.Edge, loaded *loads.Package) bool {
	if edge.Importer == nil {
		return false
	}
	if edge.Sure {
		return onlyCleans(edge.Importer.Name, loaded.Name)
	}
	return onlyInstalls(edge.Importer.Name, loaded.Name)
}

// stepAlong keeps, of a way through files, the lines that lead from one package into another.
func (w *installWalk) stepAlong(way []*loads.Edge) *loadStep {
	step := w.starts[requestKey{way[0].From, way[0].Specifier}]
	if step == nil {
		step = &loadStep{Mark: markOnLine(way[0].From.Path, max(way[0].From.Line, 1), "names "+way[0].Specifier)}
	}
	doubt := step.doubt
	for i, edge := range way {
		if !edge.Sure && edge.Importer != nil {
			doubt = firstReason(doubt, verdict.PackageMayLoad.About(edge.Importer.Name))
		}
		if i > 0 && (i+1 == len(way) || way[i+1].Importer != edge.Importer) {
			verb := "imports "
			if edge.How != loads.Imported {
				verb = "may load "
			}
			step = step.then(markOnLine(edge.From.Path, max(edge.From.Line, 1), verb+edge.Specifier))
		}
	}
	last := *step
	if last.doubt = doubt; !way[len(way)-1].Sure {
		last.doubt = firstReason(doubt, verdict.LoadedByName.About(packageIn(way[0].Specifier)))
	}
	return &last
}

// unfollowed returns the roots that name no file, and those for the packages that are locked and absent.
func (w *installWalk) unfollowed(steps []*loadStep, byPackage map[*loads.Package]*loadStep) []appRoot {
	var roots []appRoot
	for _, root := range w.roots {
		if root.specifier != "" && steps[root.entry] != nil {
			continue
		}
		if root.specifier != "" {
			step := *root.step
			step.doubt = firstReason(step.doubt, verdict.NotInstalled.About(w.graph.Packages[root.entry].Name))
			root.step = &step
		}
		roots = append(roots, root)
	}
	for i, doubt := range slices.Concat(w.result.Doubts, w.result.Missing) {
		if doubt.Kind != loads.Absent || byPackage[doubt.Package] == nil || onlyInstalls(doubt.Package.Name, doubt.Name) {
			continue
		}
		entries := w.lockedFor(doubt.Package, doubt.At, doubt.Name)
		if isNeeded := i < len(w.result.Doubts); entries == nil && isNeeded {
			entries = w.entriesByName[doubt.Name]
		}
		for _, entry := range entries {
			step := byPackage[doubt.Package].then(markOnLine(doubt.At.Path, max(doubt.At.Line, 1), "asks for "+doubt.Name))
			step.doubt = verdict.NotInstalled.About(doubt.Name)
			roots = append(roots, appRoot{entry: entry, step: step})
		}
	}
	return roots
}
