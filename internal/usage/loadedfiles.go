package usage

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/lockfile"
)

// fileRole is what a file is for. A greater one is nearer to the app.
type fileRole uint8

const (
	toolFile fileRole = iota
	// bundlerFile configures the build, and so can put code into the app.
	bundlerFile
	// doubtfulFile looks like a tool's, but may be the app's.
	doubtfulFile
	appFile
)

// roleByName holds until the app imports the file or is started with it.
func (a *app) roleByName(file *source.File) fileRole {
	parts := strings.Split(strings.ToLower(file.PathInPackage()), "/")
	folders, base := parts[:len(parts)-1], parts[len(parts)-1]
	top := ""
	if len(folders) > 0 {
		top = folders[0]
	}
	isAmongSettings := slices.Contains([]string{"", "config", "configs", ".config", "build"}, top)
	firstWord, rest, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	// A bare name, as in prisma.js or release.js, may well be the app's.
	isNamedAsSettings := strings.Contains(rest, ".") || strings.HasPrefix(base, ".") || strings.HasSuffix(firstWord, "file")
	isInToolsFolder := isAmongSettings && len(folders) > 1 && isTool(folders[1])
	isSettingsOf := func(tools patterns) bool {
		if isNamedAsSettings && tools.match(firstWord) {
			return isAmongSettings || (top != "src" && a.importsForDevelopment(file, isTool))
		}
		return isInToolsFolder && tools.match(folders[1])
	}
	switch {
	case file.Test, a.isToolSettings(file.Owner):
		return toolFile
	case file.IsEntry():
		return appFile
	case isSettingsOf(bundlerConfigs):
		return bundlerFile
	case isSettingsOf(checkerConfigs), isInToolsFolder, a.importsForDevelopment(file, isTestFramework):
		return toolFile
	case isAmongTests(folders) && (hasWord(base, testHelperWords) || a.importsForDevelopment(file, func(string) bool { return true })):
		return toolFile
	case strings.Contains(base, ".stories."), top == "coverage":
		return toolFile
	case strings.HasPrefix(top, ".") && top != ".config" && !hiddenAppFolders.match(top):
		return toolFile
	case scriptFolders.match(top) && a.runByTools[file]:
		return toolFile
	case scriptFolders.match(top):
		return doubtfulFile
	}
	return appFile
}

// isToolSettings reports whether a workspace is one such as a shared eslint-config.
func (a *app) isToolSettings(p *resolve.Package) bool {
	return a.isForDevelopment[p.Name] && isTool(p.Name)
}

func isTestFramework(name string) bool {
	return name == "node:test" || testFrameworks.match(name)
}

func isAmongTests(folders []string) bool {
	return slices.ContainsFunc(folders, testFolders.match) && !slices.ContainsFunc(folders, routeFolders.match)
}

// importsForDevelopment reports whether a file imports node:test or a development dependency that accepts takes.
func (a *app) importsForDevelopment(file *source.File, accepts func(name string) bool) bool {
	return slices.ContainsFunc(file.Imports, func(imported source.Import) bool {
		declared, _ := a.declaredFor(file.Owner, imported.Target.Declared)
		isForDevelopment := imported.Specifier == "node:test" || (declared != nil && declared[0].Kind == lockfile.Development)
		return isForDevelopment && accepts(imported.Target.Package) && isLoading(file, imported)
	})
}

func isLoading(file *source.File, imported source.Import) bool {
	return !imported.IsTypeOnly() && !file.IsComment(imported.Offset)
}

// assignRoles gives each file the greatest role among its own and those of the files that lead to it.
func (a *app) assignRoles() {
	byBase := map[string][]*source.File{}
	for _, file := range a.tree.Files {
		a.roles[file] = max(a.roles[file], a.roleByName(file))
		if a.roles[file] < doubtfulFile {
			base := path.Base(resolve.TrimExtension(file.Path))
			byBase[base] = append(byBase[base], file)
		}
	}
	for role := appFile; role > toolFile; role-- {
		pending := slices.DeleteFunc(slices.Clone(a.tree.Files), func(file *source.File) bool { return a.roles[file] != role })
		raise := func(file *source.File, to fileRole) {
			if file != nil && a.roles[file] < to {
				a.roles[file] = to
				if to == role {
					pending = append(pending, file)
				}
			}
		}
		for ; len(pending) > 0; pending = pending[1:] {
			file := pending[0]
			for _, imported := range file.Imports {
				if isLoading(file, imported) {
					raise(imported.Target.File, role)
				}
			}
			// A worker's file is named by its path.
			for at, text := range file.Quoted() {
				if role == bundlerFile || isBundle(file) || !resolve.IsSource(string(text)) || file.ImportsAt(at) {
					continue
				}
				base := path.Base(resolve.TrimExtension(string(text)))
				for _, named := range byBase[base] {
					raise(named, doubtfulFile)
				}
				delete(byBase, base)
			}
		}
	}
}

// isBundle reports whether a file is generated, and so spells every common word.
func isBundle(file *source.File) bool { return file.SearchedOnly != "" && !file.IsInOtherLanguage() }
