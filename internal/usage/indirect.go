package usage

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

func markAt(file *source.File, offset int, what string, reason verdict.Reason) match.Mark {
	return match.Mark{Path: file.Path, Line: func() int { return file.LineAt(offset) }, What: what, Reason: reason, InTest: file.Test}
}

// imports returns the first few lines that import each of packages. They are found without parsing.
func (s *scope) imports(packages []string) []match.Mark {
	const perPackage = 3
	var marks []match.Mark
	for _, name := range packages {
		var found []match.Mark
		inApp := 0
		for _, file := range s.project.program.Tree.Importing(name) {
			if inApp == perPackage {
				break
			}
			if at := s.importOffset(file, name); at > 0 {
				found = append(found, markAt(file, at, "imports "+name, verdict.Reason{}))
				if !file.Test {
					inApp++
				}
			}
		}
		marks = append(marks, testsLast(found)[:min(len(found), perPackage)]...)
	}
	return marks
}

func (s *scope) importOffset(file *source.File, name string) int {
	if !s.includes(file) {
		return 0
	}
	for _, imported := range file.Imports {
		if imported.Target.Package == name && !imported.IsTypeOnly() && !s.IsOtherCopy(file, imported.Target) {
			if !file.IsComment(imported.Offset) {
				return imported.Offset
			}
		}
	}
	return 0
}

// importsUndeclared reports whether the workspace may get one of packages, or the
// finding's package through one, from what another workspace or the root installs.
func (s *scope) importsUndeclared(packages []string) bool {
	return slices.ContainsFunc(packages, func(name string) bool { return !s.Declares(name) && len(s.imports([]string{name})) > 0 }) ||
		slices.ContainsFunc(s.own, func(file *source.File) bool { return file.Problem != "" })
}

// indirectUses finds the signs that a package is used without an import: by a wrapper
// that no rule models, from a script, or by a tool that is given its name.
func (s *scope) indirectUses(rule *rules.Rule, named names) []match.Mark {
	name, tree := s.query.Package, s.project.program.Tree
	var marks []match.Mark
	for _, wrapper := range s.project.packages[name].Wrappers {
		if !slices.Contains(named.dependents, wrapper) && !s.UsesOtherCopy(wrapper) {
			for _, mark := range s.imports([]string{wrapper}) {
				mark.Reason = verdict.Reason{Code: verdict.UnmodelledDependents, Subject: name, Dependents: []string{wrapper}}
				marks = append(marks, mark)
			}
		}
	}
	for _, command := range tree.Commands {
		if !named.readsCommands && s.Runs(command.Owner) && isScriptRunning(command, name) {
			reason := verdict.RunByScript.About(name)
			marks = append(marks, match.Mark{Path: command.Path, Line: func() int { return command.Line }, What: "runs " + name,
				Reason: reason})
		}
	}
	isImported := !s.isGroup() && len(s.imports([]string{name})) > 0
	for _, file := range tree.Containing(name) {
		if !file.Test && s.includes(file) {
			// A name alone, as in "view engine", starts ordinary use, which meets only a trigger of kind always.
			if at := loadsByName(file, name, rule.Kind == rules.Always && !isImported); at > 0 {
				marks = append(marks, markAt(file, at, "names "+name+" in a string", verdict.LoadedByName.About(name)))
			}
		}
	}
	return append(marks, s.templateUses(named)...)
}

func isScriptRunning(command source.Command, name string) bool {
	isScript := command.Script || path.Base(command.Path) == "angular.json"
	if !isScript || !strings.Contains(command.Text, path.Base(name)) {
		return false
	}
	return slices.ContainsFunc(command.Words(), func(word string) bool {
		withoutVersion, _ := spec.SplitName(strings.TrimPrefix(word, "npm:"))
		return withoutVersion == name || strings.HasPrefix(word, name+"/") || strings.Contains(word, "node_modules/"+name+"/") ||
			strings.HasSuffix(word, ".bin/"+path.Base(name))
	})
}

// hasScriptRunning reports whether one of the workspace's own scripts runs the finding's package.
func (s *scope) hasScriptRunning() bool {
	return slices.ContainsFunc(s.commands, func(command source.Command) bool { return isScriptRunning(command, s.query.Package) })
}

// loadsByName returns the offset at which the name of a package stands in a string or a key that is no import, and that may load it.
func loadsByName(file *source.File, name string, anywhere bool) int {
	has := func(text string) bool { return bytes.Contains(file.Text, []byte(text)) }
	makesGlobals := file.InjectsNames() || slices.ContainsFunc(file.Importers(), (*source.File).InjectsNames)
	anywhere = anywhere || makesGlobals || (file.LoadsByName && !has("createRequire"))
	runsCommands := has("child_process") || has("execa") || has("shelljs")
	for at := range source.WordsIn(file.Text, name) {
		end := at + len(name)
		if at == 0 || end == len(file.Text) {
			continue
		}
		// Nuxt's modules, such as "nuxt-lodash", make exports global.
		isNuxtModule := bytes.HasSuffix(file.Text[:at], []byte("nuxt-"))
		isOpened := strings.Contains("'\"`", string(file.Text[at-1]))
		isClosed := file.Text[end] == file.Text[at-1] || (runsCommands && file.Text[end] == ' ')
		isQuoted := isNuxtModule || (isOpened && isClosed)
		isKey := bytes.HasPrefix(bytes.TrimLeft(file.Text[end:], " \t"), []byte(":"))
		isInjected := makesGlobals && (isKey || (isOpened && file.Text[end] == '/'))
		if (!isQuoted && !isInjected) || file.ImportsAt(at-1) || file.IsComment(at) {
			continue
		}
		before := bytes.TrimSpace(file.Text[:at-1])
		callee, isArgument := bytes.CutSuffix(before, []byte("("))
		callee = bytes.ToLower(callee[max(len(callee)-20, 0):])
		isLoaded := isArgument && slices.ContainsFunc([]string{"req", "load", "import", "resolve", "jiti"}, func(word string) bool {
			return bytes.Contains(callee[bytes.LastIndexAny(callee, " \t\n=(")+1:], []byte(word))
		})
		// Fastify's plugins name each other all the time, and are of no use to a loader that does not register them.
		isUnexplained := !strings.Contains(name, "fastify") && file.SearchedOnly == "" && !isLabel(file, len(bytes.TrimRight(file.Text[:at-1], " \t\r\n")))
		if (anywhere || isLoaded || isUnexplained) && !bytes.HasSuffix(before, []byte("module")) {
			return at
		}
	}
	return 0
}

// isLabel reports whether the text up to end, before a string, shows it to be a mere word: compared, or given as a name or a kind.
func isLabel(file *source.File, end int) bool {
	line, _ := file.LineBefore(end)
	line = bytes.ToLower(line)
	signs := []string{"==", "case", "name:", "type:", "tags:", "label", "title", "engine", "debug(", "external", "protocol", "language"}
	isDecorator := bytes.HasPrefix(bytes.TrimSpace(line), []byte("@"))
	return isDecorator || slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(line, []byte(sign)) })
}
