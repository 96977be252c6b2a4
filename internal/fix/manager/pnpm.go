package manager

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/lockfile"
)

type pnpm struct {
	*tool
	// registries are the flags that tell npm of the registries in pnpm's own settings.
	registries []string
	// viewer asks the registry for a pnpm before 11.
	viewer *tool
}

func openPNPM(ctx context.Context, t *tool, f edit.Files) (Manager, error) {
	for _, name := range []string{".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js"} {
		if _, err := os.Stat(t.box.original(name)); err == nil {
			return nil, RunsProjectCode("pnpm", name)
		}
	}
	switch {
	case bytes.Contains(f[t.box.Lockfile], []byte("\npnpmfileChecksum:")), len(f.Fields(manifest.PNPMSettings, "pnpmfile")) > 0:
		return nil, RunsProjectCode("pnpm", "a pnpmfile")
	case len(f.Fields(manifest.PNPMSettings, "configDependencies"))+len(f.Fields(manifest.FileName, "pnpm", "configDependencies")) > 0:
		return nil, RunsProjectCode("pnpm", "configDependencies")
	}
	// Without these, pnpm downloads and runs the version that the project names.
	t.env.force("npm_config_manage_package_manager_versions", "false")
	t.env.force("npm_config_package_manager_strict", "false")
	t.env.force("pnpm_config_pm_on_fail", "ignore")
	t.env.force("pnpm_config_ignore_scripts", "true")
	p := pnpm{tool: t}
	for _, entry := range append(f.Fields(manifest.PNPMSettings, "registry"), f.Fields(manifest.PNPMSettings, "registries")...) {
		// Windows passes these through a command file, which acts on such characters.
		if scope := entry.Path[len(entry.Path)-1]; strings.ContainsAny(scope+entry.Value, "&|<>^%\"$\r\n") {
			continue
		} else if strings.HasPrefix(scope, "@") {
			p.registries = append(p.registries, "--"+scope+":registry="+entry.Value)
		} else {
			p.registries = append(p.registries, "--registry="+entry.Value)
		}
	}
	err := t.find(ctx, f, "pnpm", func() bool { return t.atLeast(7, 0) }, "--config.manage-package-manager-versions=false")
	if err == nil && !t.atLeast(11, 0) {
		p.viewer, err = openViewer(ctx, t)
	}
	return p, err
}

func (p pnpm) View(ctx context.Context, name, version string) ([]Release, error) {
	if !p.atLeast(11, 0) {
		return viewLikeNPM(ctx, p.viewer, name, version, p.registries...)
	}
	return viewOne(ctx, p.tool, name, version, "view", "--json")
}

// openViewer returns npm, to which a pnpm before 11 only hands its questions, at
// twice the cost. It is shown the registries and tokens in pnpm's global settings,
// without which it would ask the public registry about private packages.
func openViewer(ctx context.Context, t *tool) (*tool, error) {
	programs := findPrograms("npm", t.env)
	if len(programs) == 0 {
		return nil, refusal.New(refusal.ManagerMissing, "Install npm and run fscan fix again.", "pnpm %s needs npm to ask the registry, and npm is not on PATH.", t.version)
	}
	viewer := &tool{name: "npm", path: programs[0], env: maps.Clone(t.env), box: t.box}
	// Corepack and npm would refuse a project that names pnpm as packageManager or in devEngines.
	viewer.env.force("npm_config_force", "true")
	viewer.env.force("COREPACK_ENABLE_STRICT", "0")

	dir := t.env.pnpmConfigDir()
	text, _ := ReadIfPresent(filepath.Join(dir, "rc")) // pnpm reports what it cannot read.
	if dir == "" || !bytes.Contains(text, []byte("registry")) && !bytes.Contains(text, []byte(":_")) {
		return viewer, nil
	}
	place, err := viewer.run(ctx, queryTimeout, "config", "get", "globalconfig", "--no-workspaces")
	if err != nil {
		return nil, err
	}
	// npm's own global settings come last, since pnpm lets them win.
	own, _ := ReadIfPresent(string(bytes.TrimSpace(place)))
	file := filepath.Join(t.box.temp, ".fscan-global-npmrc")
	viewer.env.force("npm_config_globalconfig", file)
	return viewer, os.WriteFile(file, slices.Concat(text, []byte("\n"), own), 0o600)
}

func (p pnpm) command(ctx context.Context, f edit.Files, args ...string) ([]byte, error) {
	flags := []string{args[0], "--lockfile-only", "--ignore-scripts", "--ignore-pnpmfile"}
	if p.atLeast(11, 0) {
		// Unless strict, pnpm exempts an exact version from its default release age.
		flags = append(flags, "--pm-on-fail=ignore", "--config.minimum-release-age-strict=true")
	} else {
		flags = append(flags, "--config.manage-package-manager-versions=false")
	}
	return p.resolve(ctx, f, append(flags, args[1:]...)...)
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
	var peers []Move
	for _, m := range moves {
		// A peer follows the package that provides it, if one does.
		provided := m.Peer && slices.ContainsFunc(moves, func(other Move) bool { return other.From == m.From && !other.Peer })
		if m.underParent() && !provided {
			if m.Peer {
				peers = append(peers, m)
			}
			entry, _ := p.Override(f, nil, m)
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
	return p.refresh(ctx, f.With(p.box.Lockfile, withPeerRanges(withoutOverrides(text, selectors), peers)))
}

func (p pnpm) Update(ctx context.Context, f edit.Files, names []string) ([]byte, error) {
	text, err := p.command(ctx, f, append([]string{"update", "--recursive", "--no-save", "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	return p.refresh(ctx, f.With(p.box.Lockfile, text))
}

// withoutOverrides drops entries from a pnpm-lock.yaml's overrides.
func withoutOverrides(text []byte, selectors []string) []byte {
	const heading = "\noverrides:\n"
	before, rest, ok := strings.Cut(string(text), heading)
	block, after, _ := strings.Cut(rest, "\n\n")
	if !ok {
		return text
	}
	kept := slices.DeleteFunc(strings.Split(block, "\n"), func(line string) bool {
		key, _, _ := strings.Cut(line, ": ")
		return slices.Contains(selectors, strings.Trim(key, ` '"`))
	})
	if len(kept) == 0 {
		return []byte(before + "\n" + after)
	}
	return []byte(before + heading + strings.Join(kept, "\n") + "\n\n" + after)
}

// withPeerRanges puts back the peer ranges, in whose place pnpm records overrides.
func withPeerRanges(text []byte, peers []Move) []byte {
	var entry, section string
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch name := strings.Trim(key, `'"`); len(line) - len(strings.TrimLeft(line, " ")) {
		case 2:
			entry, _, _ = strings.Cut(strings.TrimPrefix(name, "/"), "(")
		case 4:
			section = name
		case 6:
			for _, m := range peers {
				if section == "peerDependencies" && entry == m.Parent.String() && name == m.Alias && value == " "+m.To {
					line = "      " + key + ": " + edit.QuoteYAML(m.Spec) + "\n"
				}
			}
		}
		out.WriteString(line)
	}
	return []byte(out.String())
}

// Override goes where the project keeps the others, since pnpm reads only one place.
func (p pnpm) Override(f edit.Files, _ *lockfile.Graph, m Move) (edit.Field, error) {
	selector := m.Parent.String() + ">" + m.Alias
	inManifest := len(f.Fields(manifest.FileName, "pnpm", "overrides"))+len(f.Fields(manifest.FileName, "resolutions")) > 0
	if !p.atLeast(10, 5) || !p.atLeast(11, 0) && inManifest {
		return edit.Field{File: manifest.FileName, Path: []string{"pnpm", "overrides", selector}, Value: m.exactSpec()}, nil
	}
	return edit.Field{File: manifest.PNPMSettings, Path: []string{"overrides", selector}, Value: m.exactSpec()}, nil
}
