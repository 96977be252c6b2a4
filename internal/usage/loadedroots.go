package usage

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
	"github.com/fscan-dev/fscan/lockfile"
)

// app is the part of a project that runs in production, across all its workspaces.
type app struct {
	*Project
	tree  *source.Tree
	roots []appRoot
	// doubt bears on every package, if it is set.
	doubt verdict.Reason

	roles      map[*source.File]fileRole
	runByTools map[*source.File]bool
	// declared has each workspace's dependencies, by the name that code imports.
	declared map[*workspace]map[string][]lockfile.Dependency
	// commands has them by the commands that they may have, and commandsAnywhere those of all workspaces.
	commands         map[*workspace]map[string][]lockfile.Dependency
	commandsAnywhere map[string][]lockfile.Dependency
	// isBundled is set if a bundler may resolve the app's imports.
	isBundled bool
	// hasComponents marks the packages with files that are compiled for a framework.
	hasComponents map[*resolve.Package]bool
	// hasSource marks the entries of the workspaces whose own files say what they load.
	hasSource map[int]bool
	// isForDevelopment has the names that some workspace asks for as a development dependency.
	isForDevelopment map[string]bool
	// usedByTools marks the entries that a tool's file imports, or that a script runs.
	usedByTools map[int]bool
	// doubted has the doubts that were already cast on a workspace's dependencies.
	doubted map[workspaceDoubt]bool
}

type workspaceDoubt struct {
	*workspace
	code   verdict.Code
	prefix string
}

// appRoot is a package that the app, or what launches it, asks for.
type appRoot struct {
	entry int
	step  *loadStep
	// specifier is what is imported, or the package whose command is run. Without it, any file of the package may be meant.
	specifier, command string
}

func findApp(p *Project) *app {
	a := &app{
		Project: p, tree: p.program.Tree, roles: map[*source.File]fileRole{}, runByTools: map[*source.File]bool{},
		declared: map[*workspace]map[string][]lockfile.Dependency{}, hasSource: map[int]bool{}, isForDevelopment: map[string]bool{},
		usedByTools: map[int]bool{}, hasComponents: map[*resolve.Package]bool{}, doubted: map[workspaceDoubt]bool{},
		commands: map[*workspace]map[string][]lockfile.Dependency{}, commandsAnywhere: map[string][]lockfile.Dependency{},
	}
	for _, w := range p.workspaces {
		a.declared[w] = map[string][]lockfile.Dependency{}
		a.commands[w] = map[string][]lockfile.Dependency{}
		for _, dependency := range a.dependenciesOf(w) {
			for _, command := range likelyCommands(dependency.Name) {
				a.commands[w][command] = append(a.commands[w][command], dependency)
				a.commandsAnywhere[command] = append(a.commandsAnywhere[command], dependency)
			}
			a.declared[w][dependency.Name] = append(a.declared[w][dependency.Name], dependency)
			if dependency.Kind == lockfile.Development {
				a.isForDevelopment[dependency.Name] = true
			}
		}
	}
	launched := a.followLaunchers()
	a.assignRoles()
	for _, file := range a.tree.Files {
		a.addImports(file)
	}
	a.roots = append(a.roots, launched...)
	for _, file := range a.tree.Files {
		a.addUnimported(file)
	}
	a.addWorkspaceDoubts()
	return a
}

func (a *app) dependenciesOf(w *workspace) []lockfile.Dependency {
	if w.node < 0 {
		return nil
	}
	return a.graph.Packages[w.node].Dependencies
}

// workspacesOver returns the workspaces whose dependencies a package's code can import, the nearest first.
func (a *app) workspacesOver(owner *resolve.Package) []*workspace {
	var over []*workspace
	for ; owner != nil; owner = owner.Parent {
		if w := a.byPackage[owner]; w != nil {
			over = append(over, w)
		}
	}
	return over
}

// declaredFor returns the dependencies that a name stands for in a package.
// A project inside a workspace that has its own lockfile brings its own.
func (a *app) declaredFor(owner *resolve.Package, name string) (found []lockfile.Dependency, isSeparate bool) {
	for ; owner != nil; owner = owner.Parent {
		w := a.byPackage[owner]
		if _, asks := owner.Dependencies[name]; asks && w == nil && owner.Locked {
			return nil, true
		}
		if found := a.declared[w][name]; found != nil {
			return found, false
		}
	}
	return nil, false
}

// entriesFor returns the entries that an import may mean. Hoisting lets it mean any copy of what is not declared.
func (a *app) entriesFor(owner *resolve.Package, target resolve.Target) []int {
	declared, isSeparate := a.declaredFor(owner, target.Declared)
	if declared == nil && !isSeparate {
		return a.entriesByName[strings.TrimPrefix(target.Package, "node:")]
	}
	var entries []int
	for _, dependency := range declared {
		entries = append(entries, dependency.To)
	}
	return entries
}

func (a *app) doubtOf(file *source.File) verdict.Reason {
	if a.roles[file] == doubtfulFile {
		return verdict.MayBeApp.About(file.PathInPackage())
	}
	return verdict.Reason{}
}

func (a *app) addImports(file *source.File) {
	role := a.roles[file]
	a.isBundled = a.isBundled || role == bundlerFile
	for _, imported := range file.Imports {
		name := imported.Target.Package
		isBuiltIn := strings.HasPrefix(name, "node:")
		if name == "" || !isLoading(file, imported) || (isBuiltIn && !file.Owner.Sees(imported.Target.Declared)) {
			continue
		}
		step := stepAt(file, imported.Offset, "imports "+name, a.doubtOf(file))
		step.isImported = true
		root := appRoot{step: step, specifier: specifierIn(imported.Specifier)}
		if resolve.PackageIn(root.specifier) != imported.Target.Declared {
			// An alias or an import map leads there.
			root.specifier = ""
		}
		// A bundler takes a package in place of Node's module of that name.
		if role == bundlerFile || isBuiltIn {
			step.doubt = verdict.MayBeBundled.About(strings.TrimPrefix(name, "node:"))
			root.specifier = ""
		}
		for _, root.entry = range a.entriesFor(file.Owner, imported.Target.Target) {
			if role == toolFile || (role == bundlerFile && (isBuiltIn || staysInBuild(name))) {
				a.usedByTools[root.entry] = true
			} else {
				a.roots = append(a.roots, root)
			}
		}
	}
}

// addUnimported adds what a file brings in otherwise than by a plain import.
func (a *app) addUnimported(file *source.File) {
	role := a.roles[file]
	if role == toolFile && (file.Test || !bytes.Contains(file.Text, []byte("node_modules"))) {
		return
	}
	if file.Problem != "" {
		a.doubt = firstReason(a.doubt, verdict.Reason{Code: verdict.SourceUnread, Subject: file.PathInPackage(), Detail: file.Problem})
	}
	if !isBundle(file) {
		a.addNamed(file, role)
	}
	if role < doubtfulFile {
		return
	}
	for _, imported := range file.Imports {
		if data := imported.Target.File; data != nil && data.IsJSON() && data.Text == nil && !isInventory(data.Path) {
			a.tree.Load(data)
			a.addNamed(data, doubtfulFile)
		}
	}
	for _, framework := range frameworksOf(file) {
		declared, _ := a.declaredFor(file.Owner, framework)
		for _, dependency := range declared {
			step := stepAt(file, 0, "is compiled to use "+framework, a.doubtOf(file))
			step.isImported = true
			if !file.IsTemplate() {
				a.isBundled = true
				a.hasComponents[file.Owner] = true
			}
			a.roots = append(a.roots, appRoot{entry: dependency.To, step: step})
		}
	}
	for at, prefix := range file.ComputedImports() {
		a.doubtDependencies(file.Owner, prefix, stepAt(file, at, "imports a name that it computes", verdict.ComputedModule.About("")))
	}
}

func isInventory(name string) bool {
	return path.Base(name) == project.FileName || strings.Contains(path.Base(name), "lock")
}

func frameworksOf(file *source.File) []string {
	hasMarkup := bytes.Contains(file.Text, []byte("/>")) || bytes.Contains(file.Text, []byte("</"))
	if file.Extension() == ".js" && hasMarkup && !isBundle(file) {
		return jsxFrameworks
	}
	return frameworksByExtension[file.Extension()]
}

// addNamed adds the packages that a file's strings name: a transport, a driver, an asset's folder or a command.
func (a *app) addNamed(file *source.File, role fileRole) {
	runsCommands := role >= doubtfulFile && slices.ContainsFunc(file.Imports, func(imported source.Import) bool {
		return processStarters.match(imported.Target.Package)
	})
	for at, quoted := range file.Quoted() {
		text := string(quoted)
		named := a.namedIn(file.Owner, text)
		var run []lockfile.Dependency
		if runsCommands {
			run = a.runBy(file.Owner, text)
		}
		if len(named)+len(run) == 0 || file.ImportsAt(at) || file.IsComment(at) {
			continue
		}
		for i, dependency := range slices.Concat(named, run) {
			isForDevelopment := dependency.Kind == lockfile.Development
			// The names of tools are also those of languages and formats.
			isMereWord := isForDevelopment && !runsCommands && text == dependency.Name && !fileRunners.match(text)
			root := appRoot{entry: dependency.To, step: stepAt(file, at, "names "+dependency.Name+" in a string", a.doubtOf(file))}
			switch {
			case (role < doubtfulFile || isMereWord) && staysInBuild(dependency.Name):
				continue
			case role < doubtfulFile:
				root.step.doubt = verdict.MayBeBundled.About(dependency.Name)
			case isForDevelopment || file.IsJSON():
				root.step.doubt = verdict.LoadedByName.About(dependency.Name)
			}
			// A path into a package may be that of a folder, all of which is served or copied.
			if role >= doubtfulFile && i < len(named) && !strings.Contains(text, "node_modules") {
				root.specifier = text
			}
			a.roots = append(a.roots, root)
		}
	}
}

// namedIn returns the dependencies that a string names. A hoisted package counts like one for development, if the string is no mere word.
func (a *app) namedIn(owner *resolve.Package, text string) []lockfile.Dependency {
	name := packageIn(text)
	named, isSeparate := a.declaredFor(owner, name)
	hoisted := a.entriesByName[name]
	if named != nil || isSeparate || hoisted == nil {
		return named
	}
	if driverPackages.match(name) || strings.Contains(text, "node_modules/") || strings.HasPrefix(name, "@") {
		for _, entry := range hoisted {
			named = append(named, lockfile.Dependency{Name: name, Kind: lockfile.Development, To: entry})
		}
	}
	return named
}

// runBy returns the dependencies that a string runs, if it is a command.
func (a *app) runBy(owner *resolve.Package, text string) []lockfile.Dependency {
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return packageRunners.match(word) || word == "exec" })
	if len(words) == 0 {
		return nil
	}
	return a.withCommand(owner, path.Base(words[0]))
}

// specifierIn returns text without the folders that lead to a package.
func specifierIn(text string) string {
	if _, after, found := strings.Cut(text, "node_modules/"); found {
		return after
	}
	return text
}

func packageIn(text string) string { return resolve.PackageIn(specifierIn(text)) }

// doubtDependencies casts the doubt of step on a package's dependencies whose names start with prefix.
// A tool that only development installs is taken to be none of them, unless the prefix says so.
func (a *app) doubtDependencies(owner *resolve.Package, prefix string, step *loadStep) {
	for _, w := range a.workspacesOver(owner) {
		key := workspaceDoubt{w, step.doubt.Code, prefix}
		if a.doubted[key] {
			continue
		}
		a.doubted[key] = true
		for _, dependency := range a.dependenciesOf(w) {
			fits := source.MayName(prefix, dependency.Name)
			if fits && (prefix != "" || dependency.Kind != lockfile.Development || !isTool(dependency.Name)) {
				own := *step
				if own.doubt.Subject == "" {
					own.doubt.Subject = dependency.Name
				}
				a.roots = append(a.roots, appRoot{entry: dependency.To, step: &own})
			}
		}
	}
}

// addWorkspaceDoubts adds the dependencies that the app may load although nothing names them.
func (a *app) addWorkspaceDoubts() {
	isAsked := map[int]bool{}
	for _, root := range a.roots {
		isAsked[root.entry] = isAsked[root.entry] || root.step.doubt.Code != verdict.MayBeBundled
	}
	holdsApp := map[string]bool{}
	for _, w := range a.workspaces {
		if slices.ContainsFunc(w.own, a.isAppSource) {
			a.hasSource[w.node] = true
			for dir := range w.enclosing {
				holdsApp[dir] = true
			}
		}
	}
	if len(holdsApp) == 0 {
		a.doubt = firstReason(a.doubt, verdict.NoAppSource.About("the project"))
	}
	for _, w := range a.workspaces {
		// "npm init" gives every project the main file index.js.
		isLibrary := slices.ContainsFunc(w.Published(), func(entry string) bool {
			return entry != "" && (entry != "index.js" || a.tree.Resolver.FileOrItsSource(w.Package, entry) != "")
		})
		isToolSettings := a.isToolSettings(w.Package)
		for _, dependency := range a.dependenciesOf(w) {
			var doubt verdict.Reason
			switch {
			case isToolSettings:
				continue
			case !holdsApp[w.Dir] && (w.judged || dependency.Kind != lockfile.Development):
				doubt = verdict.NoAppSource.About(a.graph.Packages[w.node].Dir)
			case isLibrary && dependency.Kind != lockfile.Development:
				doubt = verdict.LibraryDependency.About(dependency.Name)
			case !isAsked[dependency.To] && a.mayBeLoadedByOthers(dependency):
				doubt = verdict.NeverImported.About(dependency.Name)
			case a.hasComponents[w.Package] && !isAsked[dependency.To] && !a.usedByTools[dependency.To] && !staysInBuild(dependency.Name):
				// A plugin may import components for the app, as it finds them in markup.
				doubt = verdict.MayBeBundled.About(dependency.Name)
			default:
				continue
			}
			a.addDoubted(dependency.To, doubt)
		}
	}
	for i, entry := range a.graph.Packages {
		if injectedPackages.match(entry.Name) {
			a.addDoubted(i, verdict.MayBeBundled.About(entry.Name))
		}
	}
}

// isAppSource leaves out pages, and a framework's settings, which can be there while the app's source is not.
func (a *app) isAppSource(file *source.File) bool {
	isSettings := !strings.Contains(file.PathInPackage(), "/") && strings.Contains(file.Path, ".config.")
	return a.roles[file] == appFile && !file.IsInOtherLanguage() && !isSettings
}

// addDoubted adds a root that no line of the project shows.
func (a *app) addDoubted(entry int, doubt verdict.Reason) {
	a.roots = append(a.roots, appRoot{entry: entry, step: &loadStep{doubt: doubt}})
}

// mayBeLoadedByOthers reports whether a dependency that the app never names may be there for another package to find.
func (a *app) mayBeLoadedByOthers(dependency lockfile.Dependency) bool {
	lacksPeers := slices.Contains([]lockfile.Format{lockfile.Yarn, lockfile.Berry, lockfile.Yarn6}, a.graph.Format) ||
		(a.graph.Format == lockfile.NPM && a.graph.Version == "1")
	switch {
	case driverPackages.match(dependency.Name):
		// Whatever its section: knex finds a driver by another name, and npm's lockfile has no edge to it.
		return true
	case dependency.Kind == lockfile.Development || isTool(dependency.Name):
		return false
	case lacksPeers:
		return true
	}
	return !a.usedByTools[dependency.To]
}
