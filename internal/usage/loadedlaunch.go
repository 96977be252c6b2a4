package usage

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
	"github.com/fscan-dev/fscan/lockfile"
)

var (
	packageRunners = patternsOf(`npm npx pnpm pnpx yarn bun bunx`)
	scriptRunners  = patternsOf(`npm pnpm yarn bun --run task run-p run-s npm-run-all concurrently turbo lerna nx`)
	// crossesWorkspaces are the words with which a command runs another workspace's script.
	crossesWorkspaces = patternsOf(`turbo lerna nx cd workspace workspaces --workspace --workspaces -w -ws --filter -F -r --recursive
		--prefix --cwd -C --dir`)
	preloadFlags = patternsOf(`-r --require --import --loader --experimental-loader`)

	// processKeys are the words in those of pm2's keys that say what it runs.
	processKeys = patternsOf(`script args interpreter options`)

	// compilers are done before the app starts.
	compilers = patternsOf(`tsc rimraf tsup babel swc sass tailwindcss postcss`)
	// systemCommands are in no package of the project.
	systemCommands = patternsOf(`node deno npm npx pnpm pnpx yarn bun bunx pm2 pm2-* sh bash cd echo exec env export set source sleep true exit
		cp mv rm mkdir test docker docker-compose make nginx`)
)

const longestCommand = 100

// launch follows the commands that start the app in production.
type launch struct {
	*app
	found   []appRoot
	pending []source.Command
	seen    map[source.Command]bool
	// scripts has those of each package, and scriptsByName those of all that no command has called across workspaces yet.
	scripts       map[*resolve.Package]map[string]source.Command
	scriptsByName map[string][]source.Command
	// linesByFile has the other commands that are not followed yet, by their file's name alone, since an image may hold it anywhere.
	linesByFile map[string][]source.Command
}

// followLaunchers returns the packages that start the app, and gives the files that they start their role.
func (a *app) followLaunchers() []appRoot {
	l := &launch{
		app: a, seen: map[source.Command]bool{}, scripts: map[*resolve.Package]map[string]source.Command{},
		scriptsByName: map[string][]source.Command{}, linesByFile: map[string][]source.Command{},
	}
	hasProductionScript := map[*resolve.Package]bool{}
	var lines []source.Command
	for _, c := range a.tree.Commands {
		if c.Script {
			if l.scripts[c.Owner] == nil {
				l.scripts[c.Owner] = map[string]source.Command{}
			}
			l.scripts[c.Owner][c.Name] = c
			l.scriptsByName[c.Name] = append(l.scriptsByName[c.Name], c)
			hasProductionScript[c.Owner] = hasProductionScript[c.Owner] || (isStartScript(c.Name) && hasWord(c.Name, productionWords))
		} else {
			lines = append(lines, c)
			l.linesByFile[path.Base(c.Path)] = append(l.linesByFile[path.Base(c.Path)], c)
		}
	}
	for _, file := range lists.GroupBy(lines, func(c source.Command) string { return c.Path }) {
		l.pending = append(l.pending, launchLines(file)...)
	}
	l.follow(deployed)
	for _, kind := range []launchKind{deployed, usualStart, developersStart} {
		for _, c := range a.tree.Commands {
			if c.Script && isStartScript(c.Name) && kind == kindOfStart(c, hasProductionScript[c.Owner]) {
				l.pending = append(l.pending, c)
			}
		}
		l.follow(kind)
	}
	for _, w := range a.workspaces {
		l.noteSettings(w)
	}
	for _, c := range a.tree.Commands {
		l.noteOther(c)
	}
	return l.found
}

// follow goes through the pending commands and all that they call.
func (l *launch) follow(kind launchKind) {
	for ; len(l.pending) > 0; l.pending = l.pending[1:] {
		c := l.pending[0]
		if l.seen[c] {
			continue
		}
		l.seen[c] = true
		for _, file := range l.tree.FilesNamed(c) {
			if l.roleByName(file) != bundlerFile {
				l.roles[file] = appFile
			}
		}
		l.callScripts(c)
		words := c.Words()
		preloads := slices.ContainsFunc(words, preloadFlags.match)
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(path.Base(word), "pm2") }) {
			l.callProcessFiles(c)
		}
		for i, word := range words {
			l.callFile(word)
			if !compilers.match(word) && (i+1 == len(words) || words[i+1] != "build") {
				l.addWord(c, word, kind, preloads)
			}
		}
		l.doubtUnknownProgram(c)
	}
}

// addWord adds the package that a word runs, or has Node.js load.
func (l *launch) addWord(c source.Command, word string, kind launchKind, preloads bool) {
	command := word
	if strings.Contains(word, ".bin/") {
		command = path.Base(word)
	}
	add := func(dependency lockfile.Dependency, root appRoot) {
		if kind.runs(command, dependency) {
			root.entry = dependency.To
			root.step = &loadStep{Mark: markOnLine(c.Path, c.Line, "starts the app with "+dependency.Name)}
			l.found = append(l.found, root)
		}
	}
	having := l.withCommand(c.Owner, command)
	if having == nil && !c.Script {
		// An image's command may be that of any workspace.
		having = l.commandsAnywhere[command]
		delete(l.commandsAnywhere, command)
	}
	for _, dependency := range having {
		add(dependency, appRoot{specifier: dependency.Name, command: command})
	}
	name := packageIn(word)
	declared, _ := l.declaredFor(c.Owner, name)
	if declared == nil && (name != word || preloads) {
		// Node.js finds what is hoisted.
		for _, entry := range l.entriesByName[name] {
			declared = append(declared, lockfile.Dependency{Name: name, To: entry})
		}
	}
	for _, dependency := range declared {
		// A bare name is a command, unless Node.js is told to load something.
		if name != word || having == nil || preloads {
			add(dependency, appRoot{specifier: specifierIn(word)})
		}
	}
}

// withCommand returns the dependencies of a package that may have a command, as pm2 has pm2-runtime.
func (a *app) withCommand(owner *resolve.Package, command string) []lockfile.Dependency {
	for _, w := range a.workspacesOver(owner) {
		if found := a.commands[w][command]; found != nil {
			return found
		}
	}
	if i := strings.LastIndexByte(command, '-'); i > 0 && len(command) < longestCommand {
		isOther := func(dependency lockfile.Dependency) bool { return !strings.HasPrefix(command, dependency.Name+"-") }
		return slices.DeleteFunc(slices.Clone(a.withCommand(owner, command[:i])), isOther)
	}
	return nil
}

// callScripts follows the scripts that a command runs, apart from those that build.
func (l *launch) callScripts(c source.Command) {
	words := c.Words()
	if !slices.ContainsFunc(words, scriptRunners.match) {
		return
	}
	crosses := slices.ContainsFunc(words, crossesWorkspaces.match)
	own := l.scripts[c.Owner]
	for _, word := range words {
		word = strings.TrimPrefix(word, "npm:")
		names := []string{"pre" + word, word, "post" + word}
		if strings.Contains(word, "*") {
			names = slices.DeleteFunc(slices.Sorted(maps.Keys(own)), func(name string) bool { return !patterns{word}.match(name) })
		}
		for _, name := range names {
			script, isOwn := own[name]
			if hasWord(name, buildWords) {
				continue
			}
			if isOwn {
				l.pending = append(l.pending, script)
			}
			// An image's folder may be that of any workspace.
			if crosses || (!isOwn && !c.Script) {
				l.pending = append(l.pending, l.scriptsByName[name]...)
				delete(l.scriptsByName, name)
			}
		}
	}
}

// callFile follows a shell script or an environment file that a word names.
func (l *launch) callFile(word string) {
	base := path.Base(word)
	if base == "nodemon" {
		base = "nodemon.json"
	}
	if !strings.Contains(base, "Dockerfile") && !strings.Contains(base, "compose") {
		l.pending = append(l.pending, l.linesByFile[base]...)
		delete(l.linesByFile, base)
	}
}

// callProcessFiles follows the settings that a command gives to pm2.
func (l *launch) callProcessFiles(c source.Command) {
	for _, word := range append(c.Words(), "ecosystem.config.js", "ecosystem.config.cjs") {
		file := source.Command{Path: path.Join(c.Owner.Dir, word), Owner: c.Owner}
		if l.seen[file] || (!dataExtensions.match(path.Ext(word)) && !strings.Contains(word, ".config.")) {
			continue
		}
		l.seen[file] = true
		l.pending = append(l.pending, slices.DeleteFunc(l.linesOf(file), func(line source.Command) bool { return !hasWord(line.Text, processKeys) })...)
	}
}

// linesOf returns a command like file for each line of the file that it names.
func (l *launch) linesOf(file source.Command) []source.Command {
	var lines []source.Command
	for text := range strings.Lines(l.tree.Resolver.SmallText(file.Path)) {
		file.Line++
		file.Text = strings.TrimSpace(text)
		lines = append(lines, file)
	}
	return lines
}

// doubtUnknownProgram doubts every dependency if a script starts with a command that none is named after.
func (l *launch) doubtUnknownProgram(c source.Command) {
	if !c.Script || (c.Owner.Locked && l.byPackage[c.Owner] == nil) {
		return
	}
	for part := range strings.SplitSeq(strings.NewReplacer("||", "&&", ";", "&&").Replace(c.Text), "&&") {
		words := slices.DeleteFunc(strings.Fields(part), func(word string) bool {
			return strings.Contains(word, "=") || word == "cross-env" || word == "npx"
		})
		if len(words) == 0 || strings.ContainsAny(words[0], `/.$"'`) || strings.HasPrefix(words[0], "-") || systemCommands.match(words[0]) {
			continue
		}
		if len(l.withCommand(c.Owner, words[0])) == 0 && !compilers.match(words[0]) {
			mark := markOnLine(c.Path, c.Line, "starts the app with "+words[0])
			l.doubtDependencies(c.Owner, "", &loadStep{Mark: mark, doubt: verdict.UnknownLauncher.About(words[0])})
		}
	}
}
