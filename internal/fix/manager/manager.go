// Package manager runs the real package managers on a temporary copy of a project.
package manager

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// Manager is what differs between package managers.
type Manager interface {
	// View asks the registry about one version, or about the package if version is "".
	View(ctx context.Context, name, version string) ([]Release, error)
	// Resolve returns the lockfile that an install leaves for f.
	Resolve(ctx context.Context, f edit.Files) ([]byte, error)
	// Lock returns a lockfile for f in which each move's dependent gets exactly
	// the move's version. The managers' own update commands take the highest.
	Lock(ctx context.Context, f edit.Files, moves []Move) ([]byte, error)
	// Override returns the entry that forces a move's version under its parent alone.
	Override(f edit.Files, g *lockfile.Graph, m Move) (edit.Field, error)
	// Install installs f, frozen and with scripts off, into a real node_modules in dir, which is from Sandbox.NewFolder.
	Install(ctx context.Context, f edit.Files, dir string) error
	// Unpack returns the files of some published versions, each rooted at the package's folder. It is one run of the manager.
	Unpack(ctx context.Context, ids []PackageID) (map[PackageID]fs.FS, error)
}

// Updater is a manager with a second way to move packages within their ranges,
// for the edges that lock has no hold on.
type Updater interface {
	Update(ctx context.Context, f edit.Files, names []string) ([]byte, error)
}

// NameMover is a manager whose Lock may resolve every dependency on a moved name anew.
// It then needs a move for each that is to stay, to the version that it has.
type NameMover interface {
	MovesWholeNames() bool
}

// Converter is a manager that cannot work on the lockfile in the form it has.
// Resolve gives the form to work on, and Restore the project's own.
type Converter interface {
	Restore(ctx context.Context, f edit.Files) ([]byte, error)
}

// Open finds the project's package manager and checks that it is safe to run.
func Open(ctx context.Context, g *lockfile.Graph, box *Sandbox, f edit.Files, env Environment) (Manager, error) {
	if hooks := upgrade.LockedHooks(f[box.Lockfile]); hooks != "" {
		return nil, RunsProjectCode(box.manager.Program, hooks)
	}
	t := &tool{name: box.manager.Program, env: env, box: box}
	env.force("npm_config_ignore_scripts", "true")
	env.force("npm_config_update_notifier", "false")
	env.force("COREPACK_ENABLE_AUTO_PIN", "0")
	env.force("COREPACK_ENABLE_DOWNLOAD_PROMPT", "0")
	env.force("NO_COLOR", "1")
	// By default a registry that is down costs over a minute a request.
	for _, prefix := range []string{"npm_config_", "pnpm_config_"} {
		env.suggest(prefix+"fetch_retry_mintimeout", "300")
		env.suggest(prefix+"fetch_retry_maxtimeout", "1000")
	}

	if err := box.write(f); err != nil {
		return nil, err
	}
	switch g.Format {
	case lockfile.NPM:
		return openNPM(ctx, t, g, f)
	case lockfile.PNPM:
		return openPNPM(ctx, t, g, f)
	case lockfile.Yarn:
		return openYarn(ctx, t)
	case lockfile.Berry:
		return openBerry(ctx, t, f)
	default:
		return openBun(ctx, t)
	}
}

// find takes the first program on PATH whose version suits, as wanted describes it.
func (t *tool) find(ctx context.Context, wanted string, suits func() bool, flags ...string) error {
	if err := t.box.writeProbe(); err != nil {
		return err
	}
	var first error
	next := "Put " + wanted + " on PATH and run fscan fix again."
	for _, t.path = range findPrograms(t.name, t.env) {
		err := t.learnVersion(ctx, flags)
		switch {
		case err == nil && suits():
			return nil
		case err == nil:
			err = refusal.New(refusal.ManagerMissing, next, "This needs %s, and the %s on PATH is %s.", wanted, t.name, t.version)
		case ctx.Err() == nil:
			err = refusal.New(refusal.ManagerMissing, "Mend that, or put "+wanted+" first on PATH, and run fscan fix again.",
				"The %s on PATH does not start: %v", t.name, err)
		}
		first = cmp.Or(first, err)
	}
	if first != nil {
		return first
	}
	return refusal.New(refusal.ManagerMissing, "Install "+wanted+" and run fscan fix again.",
		"%s, which %s belongs to, is not on PATH.", t.name, t.box.Lockfile)
}

func (t *tool) learnVersion(ctx context.Context, flags []string) error {
	out, err := t.runIn(ctx, t.box.probe(), queryTimeout, append([]string{"--version"}, flags...)...)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(out)) {
		if version, ok := semver.ParseLoose(strings.TrimSpace(line)); ok {
			t.version = version
			return nil
		}
	}
	return fmt.Errorf("%s --version printed no version", t.name)
}

func (t *tool) atLeast(major, minor uint64) bool {
	return t.version.Major > major || t.version.Major == major && t.version.Minor >= minor
}

// RunsProjectCode refuses a project that cannot be resolved without running its code.
func RunsProjectCode(manager, what string) error {
	return refusal.New(refusal.ProjectCode, refusal.FollowTheScan,
		"%s would run the project's own code (%s), so fscan does not start it.", manager, what)
}

// withExactDeclarations returns f with each move's declaration naming one version,
// and whether that differs from f.
func withExactDeclarations(f edit.Files, moves []Move) (exact edit.Files, differs bool, err error) {
	exact = maps.Clone(f)
	for _, m := range moves {
		if m.Declared == nil || !m.Exact {
			continue
		}
		pinned := *m.Declared
		pinned.Value = m.exactSpec()
		differs = differs || pinned.Value != m.NewSpec
		if err := exact.Set(pinned); err != nil {
			return nil, false, err
		}
	}
	return exact, differs, nil
}

// hasOneVersion reports whether every copy of a package has the same version.
func hasOneVersion(g *lockfile.Graph, name string) bool {
	versions := map[string]bool{}
	for i := range g.Packages {
		if g.Packages[i].Name == name {
			versions[g.Packages[i].Version] = true
		}
	}
	return len(versions) == 1
}
