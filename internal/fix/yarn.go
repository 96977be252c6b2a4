package fix

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"

	"github.com/fscan-dev/fscan/lockfile"
)

// yarn is yarn 1.
type yarn struct {
	*tool
	stubs *yarnStubs
}

func openYarn(ctx context.Context, t *tool, f files) (manager, error) {
	t.env.force("YARN_IGNORE_PATH", "1")
	// The flag alone does not reach the install that prepares a git dependency.
	t.env.force("YARN_IGNORE_SCRIPTS", "true")
	t.env.force("YARN_DISABLE_SELF_UPDATE_CHECK", "true")
	err := t.find(ctx, f, "yarn 1", func() bool { return t.version.Major == 1 })
	return yarn{t, &yarnStubs{filepath.Join(t.box.temp, ".fscan-yarn-stubs"), map[string]string{}}}, err
}

// withoutInstallFlags drops the lines of a .yarnrc that would stop yarn writing
// the lockfile, or make it write outside the sandbox.
func withoutInstallFlags(text []byte) []byte {
	flags := regexp.MustCompile(`(?m)^\s*"?(--([\w*]+\.)?(frozen-lockfile|pure-lockfile|no-lockfile|modules-folder|cwd|use-yarnrc|ignore-scripts)|yarn-offline-mirror\S*)\b.*$`)
	return flags.ReplaceAll(text, nil)
}

func (y yarn) view(ctx context.Context, name, version string) ([]release, error) {
	operand := name
	if version != "" {
		operand += "@" + version
	}
	out, err := y.run(ctx, queryTimeout, "info", "--json", "--non-interactive", "--", operand)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(out) {
		var event struct {
			Type string          `json:"type"`
			Data json.RawMessage `json:"data"`
		}
		if json.Unmarshal(line, &event) == nil && event.Type == "inspect" {
			return decodeReleases(event.Data)
		}
	}
	// yarn exits 0, and says the same of a missing package and of a dead registry.
	return nil, errors.New("yarn info got no answer: the registry is down, or does not have it")
}

func (y yarn) lock(ctx context.Context, f files, moves []move) ([]byte, error) {
	descriptor := func(m move) string { return m.alias + "@" + m.newSpec }
	return lockThroughAliases(f, y.box.lockfile, moves, descriptor, func(f files) ([]byte, error) { return y.refresh(ctx, f) })
}

func (y yarn) refresh(ctx context.Context, f files) ([]byte, error) {
	text, err := y.stubs.substitute(f[y.box.lockfile])
	if err != nil {
		return nil, err
	}
	// The stubs must not reach the user's cache.
	text, err = y.resolve(ctx, withFile(f, y.box.lockfile, text), "install", "--ignore-scripts", "--ignore-engines", "--ignore-platform",
		"--non-interactive", "--no-progress", "--no-bin-links", "--cache-folder", filepath.Join(y.stubs.dir, "cache"))
	if err != nil {
		return nil, err
	}
	return y.stubs.restore(text)
}

func (y yarn) override(_ files, _ *lockfile.Graph, m move) (field, error) {
	return field{manifestName, []string{"resolutions", "**/" + m.parent.name + "/" + m.alias}, m.exactSpec()}, nil
}
