package lockfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/lockfile"
)

// yarn6Lock takes entries as "key resolution dependencies", the last of which may be left out.
func yarn6Lock(entries ...string) string {
	for i, entry := range entries {
		words := append(strings.Fields(entry), "{}")
		entries[i] = fmt.Sprintf(`%q: {"checksum": null, "resolution": {"resolution": %q, "version": "1.0.0", "dependencies": %s}}`,
			words[0], words[1], words[2])
	}
	return `{"__metadata": {"version": 9}, "entries": {` + strings.Join(entries, ",\n") + "}}"
}

func TestYarn6(t *testing.T) {
	const a, b = "a@npm:^1 a@npm:1.0.0", "b@npm:^1 b@npm:1.0.0"
	for name, c := range map[string]struct{ manifest, lock, want string }{
		"scopes":   {`{"dependencies": {"a": "^1"}, "devDependencies": {"b": "^1"}}`, yarn6Lock(a, b), "a@1.0.0:prod b@1.0.0:dev"},
		"an alias": {`{"dependencies": {"old": "npm:a@^1"}}`, yarn6Lock(a), "a@1.0.0:prod"},
		"a patch":  {`{"dependencies": {"a": "patch:a@npm%3A^1#./a.patch"}}`, yarn6Lock(a), "a@1.0.0:prod"},
		"a resolution": {`{"dependencies": {"a": "^1"}, "resolutions": {"b": "^1"}}`,
			yarn6Lock(a+` {"b":"^2"}`, b), "a@1.0.0:prod b@1.0.0:prod"},
		"a workspace and an archive": {`{"workspaces": ["w"], "dependencies": {"w": "workspace:*", "t": "file:t.tgz"}}`,
			yarn6Lock(b), "b@1.0.0:prod t:tarball"},
		"an address": {`{"dependencies": {"a": "^1"}}`,
			yarn6Lock("a@npm:^1 a@npm:a@1.0.1#https%3A%2F%2Fregistry.example.com%2Fa.tgz"), "a@1.0.1:prod"},
		"a runtime":       {`{}`, yarn6Lock("@builtin/node@builtin:^24 @builtin/node@builtin:24.0.0"), "@builtin/node:file"},
		"a missing entry": {`{"dependencies": {"a": "^1"}}`, yarn6Lock(a + ` {"b":"^1"}`), "a@1.0.0:prod damaged"},
		"out of date":     {`{"dependencies": {"a": "^2"}}`, yarn6Lock(a), "a@1.0.0:unknown stale"},
	} {
		t.Run(name, func(t *testing.T) {
			g := mustRead(t, sample("yarn.lock", c.lock, "package.json", c.manifest, "w/package.json", packageJSON("w 1.0.0 b=^1")), "yarn.lock")
			checkInvariants(t, g)
			if got := summary(g); got != c.want || g.Format != lockfile.Yarn6 || g.Account.Seen == 0 || g.Account.Unaccounted() != 0 {
				t.Errorf("got %s as %s with %+v, want %s", got, g.Format, g.Account, c.want)
			}
		})
	}
}
