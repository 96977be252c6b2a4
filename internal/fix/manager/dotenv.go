package manager

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// Yarn Berry and bun also take variables from files in the project. The copy never gets those files,
// which could set NODE_OPTIONS. fscan reads them, and hands on single variables as it does its own.

// variableFiles lists the files that the manager would read, the weakest first.
func (s *Sandbox) variableFiles() []string {
	switch lockfile.Format(s.manager.Format) {
	case lockfile.Bun:
		return []string{".env", ".env.production", ".env.local"}
	case lockfile.Berry:
		files := []string{".env.yarn"}
		settings := edit.Files{project.BerrySettings: s.settings[s.original(project.BerrySettings)]}
		for _, entry := range settings.Fields(project.BerrySettings, "injectEnvironmentFiles") {
			if file := strings.TrimSuffix(entry.Value, "?"); filepath.IsLocal(file) {
				files = append(files, file)
			}
		}
		return files
	}
	return nil
}

// fileVariables returns what those files set.
func (s *Sandbox) fileVariables() Environment {
	assignment := regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^#\n]*))`)
	variables := Environment{}
	for _, name := range s.variableFiles() {
		text, _ := atomicfile.ReadIfPresent(s.original(name)) // Without it, the registry tells what is missing.
		text, _ = textfile.Decode(text)
		for _, m := range assignment.FindAllStringSubmatch(string(text), -1) {
			variables[m[1]] = m[2] + m[3] + strings.TrimSpace(m[4])
		}
	}
	return variables
}
