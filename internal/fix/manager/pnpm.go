package manager

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

type pnpm struct {
	*tool
	// registries are the flags that tell npm of the registries in pnpm's own settings.
	registries []string
	// named holds the name of the registry that a package comes from, if it has one.
	named map[string]string
	// viewer returns npm, which asks the registry for a pnpm before 11.
	viewer func() (*tool, error)
	// config returns all of pnpm's settings, as JSON.
	config func() ([]byte, error)
	style  []string
}

func openPNPM(ctx context.Context, t *tool, g *lockfile.Graph, f edit.Files) (Manager, error) {
	p := pnpm{tool: t, named: map[string]string{}, style: pnpmStyle(g)}
	if err := p.refuseHooks(f); err != nil {
		return nil, err
	}
	// Without these, pnpm downloads and runs the version that the project names.
	t.env.force("npm_config_manage_package_manager_versions", "false")
	t.env.force("npm_config_package_manager_strict", "false")
	t.env.force("pnpm_config_pm_on_fail", "ignore")
	t.env.force("pnpm_config_ignore_scripts", "true")
	for _, entry := range slices.Concat(f.Fields(p.settingsFile(), "registry"), f.Fields(p.settingsFile(), "registries")) {
		switch scope := entry.Path[len(entry.Path)-1]; {
		case !isPlainArgument(scope + entry.Value):
		case strings.HasPrefix(scope, "@"):
			p.registries = append(p.registries, "--"+scope+":registry="+entry.Value)
		default:
			p.registries = append(p.registries, "--registry="+entry.Value)
		}
	}
	for i := range g.Packages {
		for _, d := range g.Packages[i].Dependencies {
			if registry := cmp.Or(g.Packages[d.To].NamedRegistry, spec.Parse(d.Spec).Registry()); registry != "" {
				p.named[g.Packages[d.To].Name] = registry
			}
		}
	}
	p.viewer = sync.OnceValues(func() (*tool, error) { return openViewer(ctx, t) })
	p.config = sync.OnceValues(func() ([]byte, error) { return t.run(ctx, queryTimeout, "config", "list", "--json") })
	return p, t.find(ctx, "pnpm", func() bool { return t.atLeast(7, 0) }, "--config.manage-package-manager-versions=false")
}

// isPlainArgument is false for text that Windows' command files act on.
func isPlainArgument(text string) bool { return !strings.ContainsAny(text, "&|<>^%\"$\r\n") }

func (p pnpm) settingsFile() string { return path.Join(p.box.root, project.PNPMSettings) }
func (p pnpm) rootManifest() string { return path.Join(p.box.root, project.FileName) }

// refuseHooks stops at a project whose code takes part in resolving it. Without that
// code, pnpm would write a lockfile that the project's own install refuses.
func (p pnpm) refuseHooks(f edit.Files) error {
	switch hooks := project.PNPMHooks(os.DirFS(p.box.original(p.box.root)), "."); {
	case hooks != "":
		return RunsProjectCode("pnpm", hooks)
	case len(f.Fields(p.settingsFile(), "include")) > 0:
		return refusal.New(refusal.Unsupported, refusal.FollowTheScan,
			"%s includes settings from elsewhere, which fscan fix cannot check.", project.PNPMSettings)
	}
	return nil
}

// unsharedWorkspace returns the way up from a project to its pnpm workspace, if each
// project there has its own lockfile, or "".
func unsharedWorkspace(projectDir string) string {
	top := filepath.VolumeName(projectDir) + string(filepath.Separator)
	files := os.DirFS(top)
	dir := path.Clean(filepath.ToSlash(strings.TrimPrefix(projectDir, top)))
	up := project.PNPMWorkspace(files, dir)
	_, err := fs.Stat(files, path.Join(dir, up, project.PNPMSettings))
	if err == nil && project.PNPMSetting(files, path.Join(dir, up), "sharedWorkspaceLockfile") == "false" {
		return up
	}
	return ""
}

func (p pnpm) View(ctx context.Context, name, version string) ([]Release, error) {
	if !p.atLeast(11, 0) {
		viewer, err := p.viewer()
		if err != nil {
			return nil, err
		}
		return viewLikeNPM(ctx, viewer, name, version, p.registries...)
	}
	command := []string{"view", "--json"}
	if registry := p.named[name]; registry != "" {
		// Any other registry would answer about a namesake.
		config, err := p.config()
		if err != nil {
			return nil, err
		}
		address := namedAddress(config, registry)
		if address == "" || !isPlainArgument(address) {
			return nil, fmt.Errorf("pnpm's settings give no plain address for the registry %q", registry)
		}
		command = append(command, "--registry="+address)
		if scope, _, scoped := strings.Cut(name, "/"); scoped {
			command = append(command, "--config."+scope+":registry="+address)
		}
	}
	return viewOne(ctx, p.tool, name, version, command...)
}

// openViewer returns npm, to which a pnpm before 11 only hands its questions, at
// twice the cost. It is shown the registries and tokens in pnpm's global settings,
// without which it would ask the public registry about private packages.
func openViewer(ctx context.Context, t *tool) (*tool, error) {
	viewer := npmBeside(t)
	if viewer == nil {
		return nil, refusal.New(refusal.ManagerMissing, "Install npm and run fscan fix again.",
			"pnpm %s needs npm to ask the registry, and npm is not on PATH.", t.version)
	}
	dir := t.env.pnpmConfigDir()
	text, _ := atomicfile.ReadIfPresent(filepath.Join(dir, "rc")) // pnpm reports what it cannot read.
	if dir == "" || !bytes.Contains(text, []byte("registry")) && !bytes.Contains(text, []byte(":_")) {
		return viewer, nil
	}
	place, err := viewer.run(ctx, queryTimeout, "config", "get", "globalconfig", "--no-workspaces")
	if err != nil {
		return nil, err
	}
	// npm's own global settings come last, since pnpm lets them win.
	own, _ := atomicfile.ReadIfPresent(string(bytes.TrimSpace(place)))
	file := filepath.Join(t.box.temp, ".fscan-global-npmrc")
	viewer.env.force("npm_config_globalconfig", file)
	return viewer, os.WriteFile(file, slices.Concat(text, []byte("\n"), own), 0o600)
}

func (p pnpm) command(ctx context.Context, f edit.Files, args ...string) ([]byte, error) {
	flags := append([]string{args[0], "--lockfile-only", "--ignore-scripts", "--ignore-pnpmfile"}, p.style...)
	if p.atLeast(11, 0) {
		// Unless strict, pnpm exempts an exact version from its default release age.
		flags = append(flags, "--pm-on-fail=ignore", "--config.minimum-release-age-strict=true")
	} else {
		flags = append(flags, "--config.manage-package-manager-versions=false")
	}
	if p.box.root != "" {
		flags = append(flags, "--filter=.") // The copy lacks the other projects' lockfiles.
	}
	return p.runOn(ctx, f, append(flags, args[1:]...)...)
}

// Resolve insists on resolving. pnpm would skip that for a lockfile that looks up to
// date, and the first upgrade would then get the blame for what fails.
func (p pnpm) Resolve(ctx context.Context, f edit.Files) ([]byte, error) {
	text, err := p.command(ctx, f, "install", "--no-frozen-lockfile", "--no-prefer-frozen-lockfile")
	if err != nil {
		return nil, err
	}
	// The project's own pnpm would refuse that lockfile. pnpm 11, for one, no longer reads the settings in package.json.
	if section := changedSettings(f[p.box.Lockfile], text); section != "" {
		return nil, refusal.New(refusal.ManagerMissing,
			"Put the pnpm that the project uses first on PATH. If it is, run pnpm install to bring the lockfile up to date.",
			"pnpm %s would change the %s that the lockfile records, before any upgrade.", p.version, section)
	}
	return text, nil
}

func (p pnpm) refresh(ctx context.Context, f edit.Files) ([]byte, error) {
	return p.command(ctx, f, "install", "--no-frozen-lockfile")
}

// Lock resolves with overrides, and then takes them out of the lockfile as well
// as the settings: a pnpm that sees them go resolves afresh, to the highest.
func (p pnpm) Lock(ctx context.Context, f edit.Files, moves []Move) ([]byte, error) {
	exact, differs, err := withExactDeclarations(f, moves)
	if err != nil {
		return nil, err
	}
	var selectors []string
	for _, m := range moves {
		// A peer follows the package that provides it, if one does.
		provided := m.Peer && slices.ContainsFunc(moves, func(other Move) bool { return other.From == m.From && !other.Peer })
		if m.underParent() && !provided {
			entry := p.entry(f, m)
			if err := exact.Set(entry); err != nil {
				return nil, err
			}
			selectors = append(selectors, entry.Path[len(entry.Path)-1])
		}
	}
	text, err := p.refresh(ctx, exact)
	if err != nil || !differs && len(selectors) == 0 {
		return text, err
	}
	return p.refresh(ctx, f.With(p.box.Lockfile, withRanges(withoutOverrides(text, selectors), moves)))
}

func (p pnpm) Update(ctx context.Context, f edit.Files, names []string) ([]byte, error) {
	text, err := p.command(ctx, f, append([]string{"update", "--recursive", "--no-save", "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	return p.refresh(ctx, f.With(p.box.Lockfile, text))
}

func (p pnpm) Override(f edit.Files, _ *lockfile.Graph, m Move) (edit.Field, error) {
	return p.entry(f, m), nil
}

// entry goes where the project keeps its other overrides, since pnpm reads only one place.
func (p pnpm) entry(f edit.Files, m Move) edit.Field {
	selector := m.Parent.String() + ">" + m.Alias
	inManifest := len(f.Fields(p.rootManifest(), "pnpm", "overrides"))+len(f.Fields(p.rootManifest(), "resolutions")) > 0
	if !p.atLeast(10, 5) || !p.atLeast(11, 0) && inManifest {
		return edit.Field{File: p.rootManifest(), Path: []string{"pnpm", "overrides", selector}, Value: m.exactSpec()}
	}
	return edit.Field{File: p.settingsFile(), Path: []string{"overrides", selector}, Value: m.exactSpec()}
}
