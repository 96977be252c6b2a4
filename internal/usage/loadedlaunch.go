package usage

import (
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
	// The words in the name of a script, a Dockerfile or its stage that tell what it is for.
	startWords       = patternsOf(`start prestart poststart serve server worker cron`)
	productionWords  = patternsOf(`prod production`)
	developmentWords = patternsOf(`dev develop development devcontainer watch debug local test tests e2e ci mock storybook docs`)
	buildWords       = patternsOf(`build prebuild postbuild compile clean lint format typecheck`)

	packageRunners = patternsOf(`npm npx pnpm pnpx yarn bun bunx`)
	scriptRunners  = patternsOf(`npm pnpm yarn bun --run task run-p run-s npm-run-all concurrently turbo lerna nx`)
	// crossesWorkspaces are the words with which a command runs another workspace's script.
	crossesWorkspaces = patternsOf(`turbo lerna nx cd workspace workspaces --workspace --workspaces -w -ws --filter -F -r --recursive
		--prefix --cwd -C --dir`)
	preloadFlags = patternsOf(`-r --require --import --loader --experimental-loader`)
	fileRunners  = patternsOf(`node tsx ts-node ts-node-* esno zx bun deno babel-node vite-node jiti`)

	// compilers are done before the app starts.
	compilers = patternsOf(`tsc rimraf tsup babel swc sass tailwindcss postcss`)
	// developmentServers are what "start" means in a project whose product is a bundle.
	developmentServers = patternsOf(`react-scripts craco react-app-rewired vue-cli-service ng vite webpack webpack-dev-server parcel rollup`)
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
	scripts       map[*resolve.Package][]source.Command
	scriptsByName map[string][]source.Command
	// linesByFile has the other commands that are not followed yet, by their file's name alone, since an image may hold it anywhere.
	linesByFile map[string][]source.Command
}

// followLaunchers returns the packages that start the app, and gives the files that they start their role.
func (a *app) followLaunchers() []appRoot {
	l := &launch{
		app: a, seen: map[source.Command]bool{}, scripts: map[*resolve.Package][]source.Command{},
		scriptsByName: map[string][]source.Command{}, linesByFile: map[string][]source.Command{},
	}
	hasProductionScript := map[*resolve.Package]bool{}
	var lines []source.Command
	for _, c := range a.tree.Commands {
		if c.Script {
			l.scripts[c.Owner] = append(l.scripts[c.Owner], c)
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
	l.follow(func(string, lockfile.Dependency) bool { return true })
	// What only a script's name calls a start may be a developer's.
	for _, isProduction := range []bool{true, false} {
		for _, c := range a.tree.Commands {
			if c.Script && isStartScript(c.Name) && isProduction == (hasWord(c.Name, productionWords) || !hasProductionScript[c.Owner]) {
				l.pending = append(l.pending, c)
			}
		}
		l.follow(func(command string, dependency lockfile.Dependency) bool {
			return !developmentServers.match(command) && (isProduction || dependency.Kind != lockfile.Development)
		})
	}
	for _, c := range a.tree.Commands {
		l.noteOther(c)
	}
	return l.found
}

func hasWord(name string, words patterns) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(":-_./ ", r) }), words.match)
}

func isStartScript(name string) bool {
	return (hasWord(name, startWords) || productionWords.match(name)) && !hasWord(name, developmentWords) && !hasWord(name, buildWords)
}

// launchLines returns those lines of one file that start the app, or set the environment that it starts in.
func launchLines(lines []source.Command) []source.Command {
	name := path.Base(lines[0].Path)
	isImage := strings.Contains(name, "Dockerfile") || name == "Containerfile"
	if hasWord(name, developmentWords) || strings.Contains(lines[0].Path, ".devcontainer/") {
		return nil
	}
	if name == "Procfile" || (path.Ext(name) == ".sh" && (hasWord(name, startWords) || strings.Contains(name, "entrypoint"))) {
		return lines
	}
	var found, lastStage []source.Command
	isDevelopmentStage, goesOn := false, false
	for _, c := range lines {
		keyword := strings.ToLower(strings.Join(c.Words()[:min(len(c.Words()), 1)], ""))
		if isImage && keyword == "from" {
			_, stage, _ := strings.Cut(strings.ToLower(c.Text), " as ")
			isDevelopmentStage = hasWord(stage, developmentWords)
			lastStage = nil
		}
		isStart := goesOn || strings.Contains(c.Text, "NODE_OPTIONS") ||
			slices.Contains([]string{"cmd", "entrypoint", "command:", "entrypoint:", "execstart"}, keyword)
		goesOn = isStart && (strings.ContainsAny(c.Text[len(c.Text)-1:], `\[,:>|`) || strings.HasPrefix(c.Text, "- "))
		if isStart && isDevelopmentStage {
			lastStage = append(lastStage, c)
		} else if isStart {
			found = append(found, c)
		}
	}
	// The last stage is the one that is built, whatever it is called.
	return append(found, lastStage...)
}

// follow goes through the pending commands and all that they call. counts says whether a command's package is part of the app.
func (l *launch) follow(counts func(command string, dependency lockfile.Dependency) bool) {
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
		for i, word := range words {
			l.callFile(c, word)
			if !compilers.match(word) && (i+1 == len(words) || words[i+1] != "build") {
				l.addWord(c, word, counts)
			}
		}
		l.doubtUnknownProgram(c)
	}
}

// addWord adds the package that a word runs, or has Node.js load.
func (l *launch) addWord(c source.Command, word string, counts func(string, lockfile.Dependency) bool) {
	command := word
	if strings.Contains(word, ".bin/") {
		command = path.Base(word)
	}
	add := func(dependency lockfile.Dependency, root appRoot) {
		if counts(command, dependency) {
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
	if declared == nil && (name != word || slices.ContainsFunc(c.Words(), preloadFlags.match)) {
		// Node.js finds what is hoisted.
		for _, entry := range l.entriesByName[name] {
			declared = append(declared, lockfile.Dependency{Name: name, To: entry})
		}
	}
	for _, dependency := range declared {
		// A bare name is a command, unless Node.js is told to load something.
		if name != word || having == nil || slices.ContainsFunc(c.Words(), preloadFlags.match) {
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

func (l *launch) callScripts(c source.Command) {
	words := c.Words()
	if !slices.ContainsFunc(words, scriptRunners.match) {
		return
	}
	crosses := slices.ContainsFunc(words, crossesWorkspaces.match) || !c.Script
	for _, word := range words {
		word = strings.TrimPrefix(word, "npm:")
		if hasWord(word, buildWords) {
			continue
		}
		called := patterns{word, "pre" + word, "post" + word}
		isOwn := false
		for _, script := range l.scripts[c.Owner] {
			if called.match(script.Name) && !hasWord(script.Name, buildWords) {
				l.pending = append(l.pending, script)
				isOwn = true
			}
		}
		if crosses && (!isOwn || slices.ContainsFunc(words, crossesWorkspaces.match)) {
			l.pending = append(l.pending, l.scriptsByName[word]...)
			delete(l.scriptsByName, word)
		}
	}
}

// callFile follows a shell script that a word names, or a process manager's settings.
func (l *launch) callFile(c source.Command, word string) {
	base := path.Base(word)
	var settings []string
	switch {
	case base == "nodemon":
		base = "nodemon.json"
	case strings.HasPrefix(base, "pm2"):
		settings = append([]string{"ecosystem.config.js", "ecosystem.config.cjs"}, slices.DeleteFunc(c.Words(), func(word string) bool {
			return !slices.Contains([]string{".json", ".yml", ".yaml"}, path.Ext(word)) && !strings.Contains(word, ".config.")
		})...)
	case resolve.IsManifest(base) || strings.Contains(base, "Dockerfile") || strings.Contains(base, "compose"):
		return
	}
	l.pending = append(l.pending, l.linesByFile[base]...)
	delete(l.linesByFile, base)
	for _, name := range settings {
		name = path.Join(c.Owner.Dir, name)
		if key := (source.Command{Path: name}); !l.seen[key] {
			l.seen[key] = true
			for i, line := range strings.Split(l.tree.Resolver.SmallText(name), "\n") {
				if strings.Contains(line, "script") || strings.Contains(line, "args") || strings.Contains(line, "interpreter") ||
					strings.Contains(line, "NODE_OPTIONS") {
					l.pending = append(l.pending, source.Command{Path: name, Line: i + 1, Text: line, Owner: c.Owner})
				}
			}
		}
	}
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

// noteOther notes what a command that is no launcher runs, and what it may copy into the app or set for it.
func (l *launch) noteOther(c source.Command) {
	if l.seen[c] {
		return
	}
	words := c.Words()
	if slices.ContainsFunc(words, fileRunners.match) {
		for _, file := range l.tree.FilesNamed(c) {
			l.runByTools[file] = true
		}
	}
	isSetting := strings.HasPrefix(path.Base(c.Path), ".env")
	for _, word := range words {
		if c.Script {
			for _, dependency := range l.withCommand(c.Owner, word) {
				l.usedByTools[dependency.To] = true
			}
		}
		if !isSetting && !strings.Contains(word, "node_modules/") {
			continue
		}
		declared, _ := l.declaredFor(c.Owner, packageIn(word))
		for _, dependency := range declared {
			if !isTool(dependency.Name) {
				step := &loadStep{Mark: markOnLine(c.Path, c.Line, "names "+dependency.Name), doubt: verdict.LoadedByName.About(dependency.Name)}
				l.found = append(l.found, appRoot{entry: dependency.To, step: step})
			}
		}
	}
}
