package manager

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// ownPrefix starts the name of all in the sandbox that mirrors nothing.
const ownPrefix = ".fscan-"

// errGitDependency stops an install that would build a repository, which scripts being off does not prevent.
var errGitDependency = errors.New("installing a git dependency would run its code")

// NewFolder returns an empty folder for an install. Like the sandbox, it repeats the project's absolute path.
func (s *Sandbox) NewFolder() (string, error) {
	top, err := os.MkdirTemp(s.temp, ownPrefix+"install-")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(top, strings.TrimPrefix(s.mirror(s.projectDir), s.temp))
	return dir, os.MkdirAll(dir, 0o755)
}

// RemoveFolder deletes what NewFolder made.
func (s *Sandbox) RemoveFolder(dir string) { _ = os.RemoveAll(s.topOf(dir)) }

// topOf returns the folder that stands for the file system's root, for a folder from NewFolder.
func (s *Sandbox) topOf(dir string) string {
	return strings.TrimSuffix(dir, strings.TrimPrefix(s.mirror(s.projectDir), s.temp))
}

// fill gives a folder from NewFolder the sandbox's files, with f, each as adapt returns it. It leaves a file out for nil.
func (s *Sandbox) fill(dir string, f edit.Files, adapt func(name string, text []byte) ([]byte, error)) error {
	if err := s.write(f); err != nil {
		return err
	}
	return filepath.WalkDir(s.temp, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "node_modules" && isWithin(s.mirror(s.original(s.root)), file):
			return filepath.SkipDir
		case filepath.Dir(file) == s.temp && strings.HasPrefix(entry.Name(), ownPrefix) && entry.IsDir():
			return filepath.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		text, err := os.ReadFile(file)
		if err == nil && adapt != nil {
			text, err = adapt(entry.Name(), text)
		}
		if err != nil || text == nil {
			return err
		}
		return writeCreating(filepath.Join(s.topOf(dir), strings.TrimPrefix(file, s.temp)), text)
	})
}

// install runs the manager on f in a folder from NewFolder.
func (t *tool) install(ctx context.Context, f edit.Files, dir string, args ...string) error {
	if err := t.box.fill(dir, f, nil); err != nil {
		return err
	}
	_, err := t.runIn(ctx, dir, resolveTimeout, args...)
	return err
}

func (n npm) Install(ctx context.Context, f edit.Files, dir string) error {
	if lock := f[n.box.Lockfile]; bytes.Contains(lock, []byte(`"resolved": "git`)) || bytes.Contains(lock, []byte(`"version": "git`)) {
		return errGitDependency
	}
	if err := n.box.fill(dir, f, withoutPrepare); err != nil {
		return err
	}
	_, err := n.runIn(ctx, dir, resolveTimeout, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--include=dev")
	return err
}

// withoutPrepare empties a manifest's prepare script, which npm before 11 runs for a linked folder even with scripts off.
func withoutPrepare(name string, text []byte) ([]byte, error) {
	if name != project.FileName {
		return text, nil
	}
	manifest := edit.Files{name: text}
	script, ok := manifest.Get(name, "scripts", "prepare")
	if !ok {
		return text, nil
	}
	script.Value = ""
	err := manifest.Set(script)
	return manifest[name], err
}

func (p pnpm) Install(ctx context.Context, f edit.Files, dir string) error {
	args := p.installArguments("--frozen-lockfile", "--prefer-offline")
	if p.box.root != "" {
		args = append(args, "--filter=.")
	}
	return p.install(ctx, f, dir, args...)
}

// installArguments has files copied: through a hard link, a change in the folder would reach the user's store.
func (p pnpm) installArguments(flags ...string) []string {
	args := []string{"install", "--ignore-scripts", "--ignore-pnpmfile", "--config.package-import-method=clone-or-copy",
		"--config.enable-global-virtual-store=false"}
	if p.atLeast(11, 0) {
		return append(append(args, "--pm-on-fail=ignore"), flags...)
	}
	return append(append(args, "--config.manage-package-manager-versions=false"), flags...)
}

func (y yarn) Install(ctx context.Context, f edit.Files, dir string) error {
	return y.install(ctx, f, dir, y.installArguments("--frozen-lockfile", "--prefer-offline")...)
}

func (yarn) installArguments(flags ...string) []string {
	return append([]string{"install", "--ignore-scripts", "--ignore-engines", "--non-interactive", "--no-progress", "--disable-pnp"}, flags...)
}

func (b berry) Install(ctx context.Context, f edit.Files, dir string) error {
	if bytes.Contains(f[b.box.Lockfile], []byte("#commit=")) {
		return errGitDependency
	}
	// A workspace's scripts would run although scripts are off.
	return b.linking().install(ctx, f, dir, "install", "--immutable", "--mode=skip-build")
}

// linking returns a Yarn that makes a node_modules of plain files.
func (b berry) linking() *tool {
	linking := *b.tool
	linking.env = maps.Clone(b.env)
	linking.env.force("YARN_NODE_LINKER", "node-modules")
	linking.env.force("YARN_NM_MODE", "classic")
	return &linking
}

func (b bun) Install(ctx context.Context, f edit.Files, dir string) error {
	return b.install(ctx, f, dir, "install", "--frozen-lockfile", "--ignore-scripts", "--backend=copyfile")
}
