package manager

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/lockfile"
)

// yarn is yarn 1.
type yarn struct {
	*tool
	stubs  *yarnStubs
	config func() *yarnConfig
}

func openYarn(ctx context.Context, t *tool) (Manager, error) {
	t.env.force("YARN_IGNORE_PATH", "1")
	// The flag alone does not reach the install that prepares a git dependency.
	t.env.force("YARN_IGNORE_SCRIPTS", "true")
	t.env.force("YARN_DISABLE_SELF_UPDATE_CHECK", "true")
	err := t.find(ctx, "yarn 1", func() bool { return t.version.Major == 1 })
	config := sync.OnceValue(func() *yarnConfig { return readYarnConfig(ctx, t) })
	return yarn{t, &yarnStubs{filepath.Join(t.box.temp, ".fscan-yarn-stubs"), map[string]string{}}, config}, err
}

func (y yarn) View(ctx context.Context, name, version string) ([]Release, error) {
	operand := name
	if version != "" {
		operand += "@" + version
	}
	out, err := y.run(ctx, queryTimeout, "info", "--json", "--non-interactive", "--", operand)
	if err != nil {
		return nil, err
	}
	if answers := yarnAnswers(out); len(answers) > 0 {
		return decodeReleases(answers[0])
	}
	// yarn exits 0, and says the same of a missing package and of a dead registry.
	return nil, errors.New("yarn info got no answer: the registry is down, or does not have it")
}

func (y yarn) Lock(ctx context.Context, f edit.Files, moves []Move) ([]byte, error) {
	descriptor := func(m Move) string { return m.Alias + "@" + m.NewSpec }
	return lockThroughAliases(f, y.box.Lockfile, moves, descriptor, func(f edit.Files) ([]byte, error) { return y.Resolve(ctx, f) })
}

func (y yarn) Resolve(ctx context.Context, f edit.Files) ([]byte, error) {
	text, err := y.stubs.substitute(f[y.box.Lockfile])
	if err != nil {
		return nil, err
	}
	// The stubs must not reach the user's cache.
	text, err = y.runOn(ctx, f.With(y.box.Lockfile, text), "install", "--ignore-scripts", "--ignore-engines", "--ignore-platform",
		"--non-interactive", "--no-progress", "--no-bin-links", "--cache-folder", filepath.Join(y.stubs.dir, "cache"))
	if err != nil {
		return nil, err
	}
	return y.stubs.restore(text)
}

func (y yarn) Override(_ edit.Files, _ *lockfile.Graph, m Move) (edit.Field, error) {
	return m.inManifest("resolutions", "**/"+m.Parent.Name+"/"+m.Alias), nil
}
