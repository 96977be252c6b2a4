package manager

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// maxCopied bounds what a "file:" dependency can make fscan copy.
const maxCopied = 512 << 20

// copyReferences copies the local packages, patches and certificates that a file names.
func (s *Sandbox) copyReferences(dir string, text []byte) error {
	for _, reference := range localReferences(text) {
		for _, base := range []string{dir, s.projectDir} {
			source := filepath.Join(base, filepath.FromSlash(reference.path))
			info, err := os.Stat(source)
			switch {
			case err != nil:
				continue
			case !info.IsDir():
				// Any other file could be settings, or code that a manager loads by its name.
				if isData(source) {
					s.data = append(s.data, source)
					err = s.copyFile(source)
				}
			case reference.whole && s.manager.Program == "yarn" && !isWithin(source, s.projectDir):
				err = s.copyFolder(source)
			default:
				err = s.copyFile(filepath.Join(source, project.FileName))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// isData reports whether a file is an archive, a patch or a certificate.
func isData(file string) bool {
	return slices.Contains([]string{".tgz", ".gz", ".tar", ".patch", ".diff", ".pem", ".crt", ".cer", ".key"}, path.Ext(file))
}

func isWithin(dir, file string) bool {
	_, ok := paths.Within(dir, file)
	return ok
}

type localReference struct {
	path string
	// whole is set where the yarns pack the folder, not just link to it.
	whole bool
}

func localReferences(text []byte) []localReference {
	var found []localReference
	protocol := regexp.MustCompile(`"(file|link|portal):([^"#\n]+?)(?:#[^"\n]*|::[^"\n]*)?"|\b(file|link):([^\s"',():]+)|"(\.\.?/[^"\n]*)"`)
	for _, m := range protocol.FindAllSubmatch(text, -1) {
		found = append(found, localReference{string(m[2]) + string(m[4]) + string(m[5]), string(m[1]) == "file" || string(m[3]) == "file"})
	}
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'#:=&", r) }) {
		if isData(word) {
			word = strings.TrimPrefix(word, "~/") // Yarn's name for the project's folder.
			found = append(found, localReference{path: word})
			if decoded, err := url.PathUnescape(word); err == nil && decoded != word {
				found = append(found, localReference{path: decoded})
			}
		}
	}
	return found
}

func (s *Sandbox) copyFolder(dir string) error {
	// The trailing separator follows a link to the folder itself.
	return filepath.WalkDir(dir+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" && entry.IsDir(), entry.Name() == ".git" && entry.IsDir():
			return filepath.SkipDir
		case entry.Type().IsRegular():
			return s.copyFile(file)
		}
		return nil
	})
}

// copyFile copies a regular file, once.
func (s *Sandbox) copyFile(source string) error {
	info, err := os.Stat(source)
	if _, copyErr := os.Lstat(s.mirror(source)); err != nil || copyErr == nil || !info.Mode().IsRegular() {
		return nil
	}
	if s.copied += info.Size(); s.copied > maxCopied {
		return fmt.Errorf("the project's local dependencies are over %d MB, too much to copy", maxCopied>>20)
	}
	text, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := writeCreating(s.mirror(source), text); err != nil {
		return err
	}
	return os.Chmod(s.mirror(source), info.Mode().Perm()|0o600)
}
