package manager

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// maxUnpacked bounds what one archive may unpack to.
const maxUnpacked = 1 << 30

// emptyProject returns a folder that has the project's settings, and a manifest with these dependencies and nothing else.
func (s *Sandbox) emptyProject(ids []PackageID, dependencies map[string]string) (string, error) {
	for _, id := range ids {
		if _, ok := semver.Parse(id.Version); !ok || !IsPlainName(id.Name) {
			return "", fmt.Errorf("%q is not a published version of a package", id.String())
		}
	}
	dir, err := s.NewFolder()
	if err != nil {
		return "", err
	}
	top := s.topOf(dir)
	dir = filepath.Join(dir, filepath.FromSlash(s.root))
	for file, text := range s.safe {
		if filepath.Base(file) == project.PNPMSettings {
			ofTheProject := func(name string) bool {
				return isListed("packages overrides patched-dependencies package-extensions", name)
			}
			if text, _, err = safeYAML(text, strings.Join(slices.DeleteFunc(strings.Fields(npmSettings), ofTheProject), " ")); err != nil {
				return "", err
			}
		}
		if err := writeCreating(filepath.Join(top, strings.TrimPrefix(s.mirror(file), s.temp)), text); err != nil {
			return "", err
		}
	}
	for _, file := range s.data {
		text, err := os.ReadFile(file)
		if err == nil {
			err = writeCreating(filepath.Join(top, strings.TrimPrefix(s.mirror(file), s.temp)), text)
		}
		if err != nil {
			return "", err
		}
	}
	manifest, err := json.Marshal(struct {
		Private        bool              `json:"private"`
		PackageManager string            `json:"packageManager,omitempty"`
		Dependencies   map[string]string `json:"dependencies"`
	}{true, s.pinnedManager(), dependencies}, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	return dir, writeCreating(filepath.Join(dir, project.FileName), manifest)
}

// pinnedManager returns what tells Corepack which manager to start.
func (s *Sandbox) pinnedManager() string {
	pin, _ := s.originals.Get(filepath.ToSlash(filepath.Join(s.root, project.FileName)), "packageManager")
	return pin.Value
}

// unpackByInstall installs each version under an alias, for a manager that cannot fetch a package alone.
// registries has the name of the registry that a package comes from, if it has one.
func (t *tool) unpackByInstall(
	ctx context.Context, ids []PackageID, registries map[string]string, args ...string,
) (map[PackageID]fs.FS, error) {
	if len(ids) == 0 {
		return map[PackageID]fs.FS{}, nil
	}
	alias := func(i int) string { return fmt.Sprintf("unpacked-%d", i) }
	dependencies := map[string]string{}
	for i, id := range ids {
		dependencies[alias(i)] = cmp.Or(registries[id.Name], "npm") + ":" + id.String()
	}
	dir, err := t.box.emptyProject(ids, dependencies)
	if err != nil {
		return nil, err
	}
	if t.name == "yarn" { // Berry knows a project by its lockfile.
		if err := writeCreating(filepath.Join(dir, t.box.Lockfile), nil); err != nil {
			return nil, err
		}
	}
	if _, err := t.runIn(ctx, dir, resolveTimeout, args...); err != nil {
		return nil, err
	}
	unpacked := map[PackageID]fs.FS{}
	for i, id := range ids {
		unpacked[id] = os.DirFS(filepath.Join(dir, "node_modules", alias(i)))
	}
	return unpacked, nil
}

func (p pnpm) Unpack(ctx context.Context, ids []PackageID) (map[PackageID]fs.FS, error) {
	return p.unpackByInstall(ctx, ids, p.named, p.installArguments("--no-frozen-lockfile",
		"--config.auto-install-peers=false", "--config.strict-peer-dependencies=false", "--config.engine-strict=false")...)
}

func (y yarn) Unpack(ctx context.Context, ids []PackageID) (map[PackageID]fs.FS, error) {
	return y.unpackByInstall(ctx, ids, nil, y.installArguments("--ignore-platform", "--ignore-optional", "--no-bin-links")...)
}

func (b berry) Unpack(ctx context.Context, ids []PackageID) (map[PackageID]fs.FS, error) {
	return b.linking().unpackByInstall(ctx, ids, nil, "install", "--mode=skip-build")
}

func (b bun) Unpack(ctx context.Context, ids []PackageID) (map[PackageID]fs.FS, error) {
	return b.unpackByInstall(ctx, ids, nil, "install", "--ignore-scripts", "--no-cache", "--omit=peer", "--omit=optional")
}

// Unpack has npm fetch the archives alone, without their dependencies.
func (n npm) Unpack(ctx context.Context, ids []PackageID) (map[PackageID]fs.FS, error) {
	unpacked := map[PackageID]fs.FS{}
	if len(ids) == 0 {
		return unpacked, nil
	}
	dir, err := n.box.emptyProject(ids, nil)
	if err != nil {
		return nil, err
	}
	args := []string{"pack", "--ignore-scripts", "--loglevel=error", "--"}
	for _, id := range ids {
		args = append(args, id.String())
	}
	if _, err := n.runIn(ctx, dir, resolveTimeout, args...); err != nil {
		return nil, err
	}
	for _, id := range ids {
		folder := filepath.Join(dir, strings.NewReplacer("@", "", "/", "-").Replace(id.Name)+"-"+id.Version)
		if err := extract(folder+".tgz", folder); err != nil {
			return nil, fmt.Errorf("%s cannot be unpacked: %w", id, err)
		}
		unpacked[id] = os.DirFS(folder)
	}
	return unpacked, nil
}

// extract writes the plain files of a package's archive, without their first folder, to dir.
func extract(archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(io.LimitReader(plain, maxUnpacked)); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(entry.Name, "/")
		if entry.Typeflag != tar.TypeReg || !filepath.IsLocal(name) {
			continue
		}
		text, err := io.ReadAll(entries)
		if err != nil {
			return err
		}
		if err := writeCreating(filepath.Join(dir, name), text); err != nil {
			return err
		}
	}
}
