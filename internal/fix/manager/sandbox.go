package manager

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/lockfile"
)

// maxCopied bounds what a "file:" dependency can make fscan copy.
const maxCopied = 512 << 20

// Sandbox is a temporary copy of what a package manager reads of one project.
// It repeats the project's absolute path, so that "../" and the folder's name
// mean the same in both.
type Sandbox struct {
	manager  manifest.Manager
	temp     string
	project  string
	Lockfile string
	// originals holds the editable files as they were read; nil for an absent one.
	originals edit.Files
	// Settings holds the managers' configuration files, by absolute path.
	Settings map[string][]byte
	copied   int64
}

func NewSandbox(lockPath string, g *lockfile.Graph, home string) (_ *Sandbox, err error) {
	s := &Sandbox{project: filepath.Dir(lockPath), Lockfile: filepath.Base(lockPath), originals: edit.Files{}, Settings: map[string][]byte{}}
	s.manager, _ = manifest.ManagerOf(g.Format)
	if s.temp, err = os.MkdirTemp("", "fscan-fix-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Remove()
		}
	}()
	editable := []string{s.Lockfile, manifest.FileName}
	for _, place := range s.manager.Catalogs {
		editable = append(editable, place.File)
	}
	for _, root := range g.Roots {
		editable = append(editable, path.Join(g.Packages[root].Dir, manifest.FileName))
	}
	for _, name := range editable {
		if s.originals[name], err = ReadIfPresent(s.original(name)); err != nil {
			return nil, err
		}
		if text := s.originals[name]; text != nil && path.Base(name) == manifest.FileName {
			if _, err := hujson.Parse(bytes.TrimPrefix(text, []byte(edit.ByteOrderMark))); err != nil {
				return nil, refusal.New(refusal.Unsupported, "Mend it and run fscan fix again.", "%s is not JSON in UTF-8: %s.", name, strings.TrimPrefix(err.Error(), "hujson: "))
			}
		}
	}
	if s.originals[manifest.FileName] == nil {
		return nil, refusal.New(refusal.Unsupported, "Run fscan fix in the whole project.", "There is no package.json beside %s.", s.Lockfile)
	}
	if err := s.copySettings(home); err != nil {
		return nil, err
	}
	for name, text := range s.originals {
		if err := s.copyReferences(filepath.Dir(s.original(name)), text); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Sandbox) Remove() { _ = os.RemoveAll(s.temp) }

func (s *Sandbox) original(name string) string {
	return filepath.Join(s.project, filepath.FromSlash(name))
}

// Mirror returns the place in the sandbox of an absolute path.
func (s *Sandbox) Mirror(absolute string) string {
	return filepath.Join(s.temp, absolute[len(filepath.VolumeName(absolute)):])
}

// Start returns the editable files, with the lockfile as plain UTF-8 and LF.
func (s *Sandbox) Start() (edit.Files, error) {
	f := edit.Files{}
	for name, text := range s.originals {
		f[name] = text
	}
	text, err := textfile.Decode(f[s.Lockfile])
	f[s.Lockfile] = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return f, err
}

// Write makes the editable files on disk equal f, undoing what a manager did to them.
func (s *Sandbox) Write(f edit.Files) error {
	for name := range s.originals {
		target := s.Mirror(s.original(name))
		if f[name] == nil {
			if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		} else if err := writeCreating(target, f[name]); err != nil {
			return err
		}
	}
	return nil
}

// copySettings copies the configuration that the manager would read in place.
// The yarns look in every folder above too; the home folder's they find anyway.
func (s *Sandbox) copySettings(home string) error {
	// Version managers choose the program by these.
	names := append([]string{".tool-versions", ".node-version", ".nvmrc"}, s.manager.Settings...)
	for dir := s.project; ; dir = filepath.Dir(dir) {
		for _, name := range names {
			file := filepath.Join(dir, name)
			text, err := ReadIfPresent(file)
			if err != nil {
				return err
			}
			if text == nil || dir == home && dir != s.project {
				continue
			}
			s.Settings[file] = text
			switch name {
			case ".yarnrc":
				text = withoutInstallFlags(text)
			case "bunfig.toml":
				text = withoutFrozenLockfile(text)
			}
			if err := errors.Join(writeCreating(s.Mirror(file), text), s.copyReferences(dir, text)); err != nil {
				return err
			}
		}
		if !s.manager.InheritsSettings || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// copyReferences copies the local packages, patches and certificates that a file names.
func (s *Sandbox) copyReferences(dir string, text []byte) error {
	for _, reference := range localReferences(text) {
		for _, base := range []string{dir, s.project} {
			source := filepath.Join(base, filepath.FromSlash(reference.path))
			info, err := os.Stat(source)
			switch {
			case err != nil:
				continue
			case !info.IsDir():
				err = s.copyFile(source)
			case reference.whole && !strings.HasPrefix(s.project+string(filepath.Separator), source+string(filepath.Separator)):
				err = s.copyFolder(source)
			default:
				err = s.copyFile(filepath.Join(source, manifest.FileName))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

type localReference struct {
	path string
	// whole is set where the manager packs the folder, not just links to it.
	whole bool
}

func localReferences(text []byte) []localReference {
	var found []localReference
	protocol := regexp.MustCompile(`"(file|link|portal):([^"#\n]+?)(?:#[^"\n]*|::[^"\n]*)?"|\b(file|link):([^\s"',():]+)|"(\.\.?/[^"\n]*)"`)
	for _, m := range protocol.FindAllSubmatch(text, -1) {
		found = append(found, localReference{string(m[2]) + string(m[4]) + string(m[5]), string(m[1]) == "file" || string(m[3]) == "file"})
	}
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'#:=&", r) }) {
		switch path.Ext(word) {
		case ".patch", ".diff", ".pem", ".crt":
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
	if _, copyErr := os.Lstat(s.Mirror(source)); err != nil || copyErr == nil || !info.Mode().IsRegular() {
		return nil
	}
	if s.copied += info.Size(); s.copied > maxCopied {
		return fmt.Errorf("the project's local dependencies are over %d MB, too much to copy", maxCopied>>20)
	}
	text, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := writeCreating(s.Mirror(source), text); err != nil {
		return err
	}
	return os.Chmod(s.Mirror(source), info.Mode().Perm()|0o600)
}

func ReadIfPresent(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	return os.ReadFile(file)
}

func writeCreating(file string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o644)
}

// Changed returns the files of f that differ from the project's, by absolute
// path. The lockfile gets back its line endings.
func (s *Sandbox) Changed(f edit.Files) map[string][]byte {
	start, _ := s.Start() // It succeeded when the session began.
	changed := map[string][]byte{}
	for name, text := range f {
		if bytes.Equal(text, start[name]) {
			continue
		}
		if name == s.Lockfile {
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
			text = bytes.ReplaceAll(text, []byte("\n"), []byte(edit.LineEnding(s.originals[name])))
		}
		changed[s.original(name)] = text
	}
	return changed
}

// Read returns all that the sandbox was made from, by absolute path.
func (s *Sandbox) Read() map[string][]byte {
	read := maps.Clone(s.Settings)
	for name, text := range s.originals {
		read[s.original(name)] = text
	}
	return read
}
