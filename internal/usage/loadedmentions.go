package usage

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

var (
	fileRunners = patternsOf(`node tsx ts-node ts-node-* esno zx bun deno babel-node vite-node jiti`)

	// appSettings are the names of an app's settings at the top of its package.
	appSettings    = patternsOf(`config.* settings.* app.* ormconfig.* nest-cli.json platformatic.* watt.* serverless.*`)
	dataExtensions = patternsOf(`.json .json5 .jsonc .yml .yaml .toml`)
)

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
	for _, word := range words {
		if c.Script {
			for _, dependency := range l.withCommand(c.Owner, word) {
				l.usedByTools[dependency.To] = true
			}
		}
		if strings.HasPrefix(path.Base(c.Path), ".env") || strings.Contains(word, "node_modules/") {
			l.noteName(c, word)
		}
	}
}

// noteName doubts the dependency that a word of a setting or a command names.
func (l *launch) noteName(c source.Command, word string) {
	declared, _ := l.declaredFor(c.Owner, packageIn(word))
	for _, dependency := range declared {
		if staysInBuild(dependency.Name) || strings.Contains(word, "/bin/") {
			continue
		}
		step := &loadStep{Mark: markOnLine(c.Path, c.Line, "names "+dependency.Name), doubt: verdict.LoadedByName.About(dependency.Name)}
		root := appRoot{entry: dependency.To, step: step}
		if !strings.Contains(word, "node_modules/") {
			root.specifier = word
		}
		l.found = append(l.found, root)
	}
}

// noteSettings goes through the data files that the app may read without importing them.
func (l *launch) noteSettings(w *workspace) {
	for _, dir := range []string{w.Dir, path.Join(w.Dir, "config")} {
		if l.tree.Resolver.Entry(dir) == nil && dir != w.Dir {
			continue
		}
		entries, _ := l.tree.Resolver.List(dir) // The walk has reported a folder that cannot be read.
		for _, entry := range entries {
			isSettings := dir != w.Dir || appSettings.match(entry.Name())
			if !isSettings || !dataExtensions.match(path.Ext(entry.Name())) {
				continue
			}
			for _, line := range l.linesOf(source.Command{Path: path.Join(dir, entry.Name()), Owner: w.Package}) {
				for _, word := range line.Words() {
					l.noteName(line, word)
				}
			}
		}
	}
}
