package manager

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// Sandbox is a temporary copy of what a package manager reads of one project.
// It repeats the project's absolute path, so that "../" and the folder's name
// mean the same in both.
type Sandbox struct {
	manager    project.Manager
	temp       string
	projectDir string
	Lockfile   string
	// root leads from the project to the pnpm workspace whose settings it shares, if
	// each project there has its own lockfile. It is empty otherwise.
	root string
	// originals holds the editable files as they were read; nil for an absent one.
	originals edit.Files
	// settings holds the managers' configuration files by absolute path, and safe
	// what the copy has of them. dropped names the settings that it lacks.
	settings, safe map[string][]byte
	dropped        []string
	// data lists the archives, patches and certificates that were copied.
	data   []string
	copied int64
	runs   atomic.Int64
}

// NewSandbox copies the project of a lockfile. home is the user's home folder.
func NewSandbox(lockPath string, g *lockfile.Graph, home string) (_ *Sandbox, err error) {
	s := &Sandbox{
		projectDir: filepath.Dir(lockPath), Lockfile: filepath.Base(lockPath),
		originals: edit.Files{}, settings: map[string][]byte{}, safe: map[string][]byte{},
	}
	s.manager, _ = project.ManagerOf(g.Format)
	if g.Format == lockfile.PNPM {
		s.root = unsharedWorkspace(s.projectDir)
	}
	if err := s.readEditable(g); err != nil {
		return nil, err
	}
	if s.temp, err = os.MkdirTemp("", "fscan-fix-"); err != nil {
		return nil, err
	}
	err = s.copySettings(home)
	for name, text := range s.originals {
		if err == nil && !s.isSettings(name) {
			err = s.copyReferences(filepath.Dir(s.original(name)), text)
		}
	}
	if err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

// readEditable reads the files that a fix may change.
func (s *Sandbox) readEditable(g *lockfile.Graph) (err error) {
	editable := []string{s.Lockfile}
	for _, place := range s.manager.Catalogs {
		editable = append(editable, path.Join(s.root, place.File))
	}
	folders := []string{".", s.root}
	for _, root := range g.Roots {
		folders = append(folders, g.Packages[root].Dir)
	}
	for _, dir := range folders {
		editable = append(editable, path.Join(dir, project.FileName))
		if g.Format != lockfile.PNPM {
			continue
		}
		editable = append(editable, path.Join(dir, project.YAMLFileName))
		json5 := path.Join(dir, project.JSON5FileName)
		if _, err := os.Stat(s.original(json5)); err == nil {
			return refusal.New(refusal.Unsupported, refusal.FollowTheScan, "fscan fix cannot edit %s.", json5)
		}
	}
	for _, name := range editable {
		if s.originals[name], err = atomicfile.ReadIfPresent(s.original(name)); err != nil {
			return err
		}
		if text := s.originals[name]; text != nil && path.Base(name) == project.FileName {
			if _, err := doctree.ParseJSON(bytes.TrimPrefix(text, []byte(edit.ByteOrderMark))); err != nil {
				return malformed(name+" is not JSON in UTF-8", err.Error())
			}
		}
	}
	// A pnpm workspace needs no manifest at its root.
	hasWorkspaces := g.Format == lockfile.PNPM && s.originals[project.PNPMSettings] != nil && len(g.Roots) > 1
	if s.originals[project.FileName] == nil && s.originals[project.YAMLFileName] == nil && !hasWorkspaces {
		return refusal.New(refusal.Unsupported, "Run fscan fix in the whole project.", "There is no package.json beside %s.", s.Lockfile)
	}
	return nil
}

func malformed(what, why string) error {
	return refusal.New(refusal.Unsupported, "Mend it and run fscan fix again.", "%s: %s.", what, why)
}

func (s *Sandbox) isSettings(name string) bool {
	return slices.Contains(s.manager.Settings, path.Base(name))
}

// CheckOwn refuses to change a setting that the other lockfiles of a pnpm workspace
// record too. They would be out of date.
func (s *Sandbox) CheckOwn(file string, keys []string) error {
	inRootManifest := file == path.Join(s.root, project.FileName) && (keys[0] == "pnpm" || keys[0] == "resolutions")
	if s.root == "" || !inRootManifest && !s.isSettings(file) {
		return nil
	}
	return refusal.New(refusal.Unsupported, "Change it by hand, and run pnpm install.",
		"That takes a change to %s in %s, which every lockfile of the workspace shares.", keys[0], path.Base(file))
}

// Runs returns how often the package manager has been started.
func (s *Sandbox) Runs() int { return int(s.runs.Load()) }

// Remove deletes the copy.
func (s *Sandbox) Remove() { _ = os.RemoveAll(s.temp) }

func (s *Sandbox) original(name string) string {
	return filepath.Join(s.projectDir, filepath.FromSlash(name))
}

// mirror returns the place in the sandbox of an absolute path.
func (s *Sandbox) mirror(absolute string) string {
	return filepath.Join(s.temp, absolute[len(filepath.VolumeName(absolute)):])
}

// Start returns the editable files, with the lockfile as plain UTF-8 and LF.
func (s *Sandbox) Start() (edit.Files, error) {
	f := maps.Clone(s.originals)
	text, err := textfile.Decode(f[s.Lockfile])
	f[s.Lockfile] = textfile.LineFeeds(text)
	return f, err
}

// write makes the editable files in the copy equal f, undoing what a manager did to them.
func (s *Sandbox) write(f edit.Files) (err error) {
	for name := range s.originals {
		target, text := s.mirror(s.original(name)), f[name]
		if text == nil {
			if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			continue
		}
		if s.isSettings(name) {
			if text, _, err = safeSettings(path.Base(name), text); err != nil {
				return err
			}
		}
		if err := writeCreating(target, text); err != nil {
			return err
		}
	}
	return nil
}

// copySettings copies the safe part of the configuration that the manager would read
// in place. The yarns look in every folder above too; the home folder's they find anyway.
func (s *Sandbox) copySettings(home string) error {
	for dir := s.projectDir; ; dir = filepath.Dir(dir) {
		for _, name := range slices.Concat(s.manager.Settings, versionFiles) {
			if dir == home && dir != s.projectDir {
				break
			}
			if err := s.copySettingsFile(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
		if dir == s.original(s.root) && !s.manager.InheritsSettings || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func (s *Sandbox) copySettingsFile(file string) error {
	text, err := atomicfile.ReadIfPresent(file)
	if err != nil || text == nil {
		return err
	}
	name := filepath.Base(file)
	safe, dropped, err := safeSettings(name, text)
	if err != nil {
		reason, _, _ := strings.Cut(strings.Replace(err.Error(), ":\n ", ":", 1), "\n")
		return malformed(name+" cannot be read", reason)
	}
	s.settings[file], s.safe[file], s.dropped = text, safe, append(s.dropped, dropped...)
	copies := []string{s.mirror(file)}
	if slices.Contains(versionFiles, name) {
		copies = append(copies, filepath.Join(s.probe(), name))
	}
	for _, target := range copies {
		// Of several folders' files, the probe keeps the nearest.
		if _, err := os.Stat(target); err != nil {
			if err := writeCreating(target, safe); err != nil {
				return err
			}
		}
	}
	return s.copyReferences(filepath.Dir(file), safe)
}

// probe is a folder with nothing of the project's but the versions of tools that it asks for.
func (s *Sandbox) probe() string { return filepath.Join(s.temp, ".fscan-probe") }

// writeProbe tells Corepack, which goes by the manifest, which manager to start there.
func (s *Sandbox) writeProbe() error {
	probe := edit.Files{project.FileName: []byte("{}")}
	projectDir := path.Join(s.root, project.FileName)
	wanted := slices.Concat(s.originals.Fields(projectDir, "packageManager"), s.originals.Fields(projectDir, "devEngines", "packageManager"))
	for _, field := range wanted {
		field.File = project.FileName
		if err := probe.Set(field); err != nil {
			return err
		}
	}
	return writeCreating(filepath.Join(s.probe(), project.FileName), probe[project.FileName])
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
			text = textfile.LineFeeds(text)
			text = bytes.ReplaceAll(text, []byte("\n"), []byte(textfile.LineEnding(s.originals[name])))
		}
		changed[s.original(name)] = text
	}
	return changed
}

// Read returns all that the sandbox was made from, by absolute path.
func (s *Sandbox) Read() map[string][]byte {
	read := maps.Clone(s.settings)
	for name, text := range s.originals {
		// The manifest of a workspace above belongs to that folder's own lockfile.
		if s.root == "" || s.root == "." || name != path.Join(s.root, project.FileName) {
			read[s.original(name)] = text
		}
	}
	return read
}
