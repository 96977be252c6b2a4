package source

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Command is a script of a package.json, or a line of a Dockerfile, a shell script,
// an environment file or their kin.
type Command struct {
	Path  string
	Line  int
	Text  string
	Owner *resolve.Package
	// Script is set for a script of a package.json, or a task of a deno.json.
	Script bool
	// Name is that of the script.
	Name string
}

// Words splits the command at spaces, quotes and the shell's punctuation.
func (c Command) Words() []string {
	return strings.FieldsFunc(c.Text, func(r rune) bool { return strings.ContainsRune(" \t\"'`,[]()&|;=\\", r) })
}

// IsDockerfile reports whether a file of that name is read as the recipe of an image. It errs towards yes.
func IsDockerfile(name string) bool {
	return project.IsDockerfile(name) || strings.Contains(name, "Dockerfile")
}

func holdsCommands(name string) bool {
	switch {
	case resolve.IsManifest(name), name == "Procfile", name == "Makefile", name == "fly.toml", name == "nodemon.json":
		return true
	case strings.HasPrefix(name, ".env"), IsDockerfile(name), strings.Contains(name, "compose.y"):
		return true
	case strings.HasPrefix(name, "docker-compose"):
		return true
	}
	return slices.Contains([]string{".sh", ".env", ".service"}, path.Ext(name)) || name == "angular.json"
}

func (t *Tree) readCommands(name string) {
	owner := t.Resolver.Owner(path.Dir(name))
	if t.references > MaxReferences {
		t.addUnreadOf(owner, name, tooManyReferences)
		return
	}
	if info, err := fs.Stat(t.fsys, name); err == nil {
		if info.Size() > resolve.MaxSettingsSize {
			t.addUnreadOf(owner, name, fmt.Sprintf("is larger than %d MB", resolve.MaxSettingsSize>>20))
		} else if t.size += info.Size(); t.size > MaxTotalSize {
			t.addUnreadOf(owner, name, tooMuchSource)
			return
		}
	}
	switch base := path.Base(name); {
	case base == project.FileName:
		t.followManifest(owner)
		t.addScripts(Command{Path: name, Owner: owner, Script: true}, "scripts", owner.Scripts())
	case resolve.IsManifest(base):
		t.followManifest(owner)
		t.addScripts(Command{Path: name, Owner: owner, Script: true}, "tasks", owner.Tasks())
	default:
		number := 0
		for line := range strings.Lines(t.Resolver.SmallText(name)) {
			number++
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
				t.addCommand(Command{Path: name, Line: number, Text: line, Owner: owner})
			}
		}
	}
}

// addScripts adds a command like c for each of scripts, which stand in its file under the key section.
func (t *Tree) addScripts(c Command, section string, scripts map[string]string) {
	document := project.ReadFile(t.fsys, c.Path).Document
	lines := map[string]int{}
	for script := range document.Get(section).All() {
		lines[script.Key()] = script.Line()
	}
	for _, script := range slices.Sorted(maps.Keys(scripts)) {
		c.Name = script
		c.Line = max(lines[script], 1)
		c.Text = scripts[script]
		t.addCommand(c)
	}
}

func (t *Tree) addCommand(c Command) {
	if t.references += max(len(c.Words()), 1); t.references > MaxReferences {
		t.addUnreadOf(c.Owner, c.Path, tooManyReferences)
		return
	}
	t.Commands = append(t.Commands, c)
	t.followCommand(c)
}

// FilesNamed returns the source files that a command's words name, or whose build output they name.
func (t *Tree) FilesNamed(c Command) []*File {
	var files []*File
	for _, word := range c.Words() {
		if strings.HasPrefix(word, "/") {
			word = t.withoutOuterFolders(c.Owner, word)
		}
		if resolve.TrimExtension(word) != word || strings.Contains(word, "/") {
			if file := t.add(t.Resolver.FileOrItsSource(c.Owner, word)); file != nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// isRun reports whether a script runs the file as a program, which then has no importer.
func (t *Tree) isRun(file *File) bool { return len(t.scriptsRunning(file)) > 0 }

// isStarted reports whether the file is the application, wherever it lies.
func (t *Tree) isStarted(file *File) bool {
	return file.isEntry || slices.Contains(t.scriptsRunning(file), "start")
}

func (t *Tree) scriptsRunning(file *File) []string {
	owner := file.Owner
	if t.programs[owner] == nil {
		t.programs[owner] = map[*File][]string{}
		runners := []string{"node", "tsx", "ts-node", "ts-node-dev", "nodemon", "bun"}
		for name, script := range owner.Scripts() {
			command := Command{Text: script, Owner: owner}
			if slices.ContainsFunc(command.Words(), func(word string) bool { return slices.Contains(runners, word) }) {
				for _, program := range t.FilesNamed(command) {
					t.programs[owner][program] = append(t.programs[owner][program], name)
				}
			}
		}
	}
	return t.programs[owner][file]
}
