package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// registryRows reviews a change that raises 200 packages, with a slow registry and an empty
// cache. Every new version is recent, which is the worst case: both forms of each document are needed.
func (b *bench) registryRows() ([]row, error) {
	const packages, latency = 200, 100 * time.Millisecond
	registry := &feedtest.Registry{}
	for i := range packages {
		name := fmt.Sprint("package-", i)
		registry.Publish(
			feedtest.Release{Name: name, Version: "1.0.0", Published: time.Now().AddDate(-1, 0, 0)},
			feedtest.Release{Name: name, Version: "1.1.0", Published: time.Now().Add(-time.Hour)})
	}
	registry.Slow(latency, 0)
	services := httptest.NewServer(http.NotFoundHandler())
	defer services.Close()
	server := httptest.NewServer(registry.Carry(registry))
	defer server.Close()

	folder, home := filepath.Join(b.work, "registry"), filepath.Join(b.work, "registry-home")
	err := errors.Join(os.Mkdir(folder, 0o755), os.Mkdir(home, 0o755),
		writeFlatProject(folder, packages, "1.0.0"), commitAll(folder), writeFlatProject(folder, packages, "1.1.0"))
	if err != nil {
		return nil, err
	}
	env := feedtest.EnvFor(services.URL)
	env["FSCAN_REGISTRY_URL"], env["HOME"] = server.URL, home
	database := filepath.Join(home, "advisories.db")
	// Only the baseline is required, so that the time of a refresh does not count.
	asking := command{
		args:   []string{b.fscan, folder, "--db", database, "--require-source", "builtin", "--max-age", "0", "--since", "HEAD", "--format", "json"},
		env:    env.List(),
		before: func() error { return os.RemoveAll(database + ".registry") },
	}
	offline := command{args: append([]string{b.fscan, "--offline"}, asking.args[1:]...), env: asking.env}
	r, err := b.report(asking)
	if err != nil {
		return nil, err
	}
	if len(r.Changes) != packages || r.Changes[packages-1].Published.IsZero() || r.Lockfiles[0].NotVerified > 0 {
		return nil, errors.New("the review did not get the registry's word on every package")
	}
	samples, err := b.quick(offline, asking)
	if err != nil {
		return nil, err
	}
	trips := ratio(samples[1].wall-samples[0].wall, latency)
	return []row{{
		work:     fmt.Sprintf("`--since`, %d packages changed, a registry %s away", packages, brief(latency)),
		measured: fmt.Sprintf("%.1f round trips more than with `--offline`: %s against %s", trips, samples[1], samples[0]),
		target:   "at most 20",
		met:      trips <= 20,
	}}, nil
}

func writeFlatProject(folder string, packages int, version string) error {
	var requests, entries []string
	for i := range packages {
		requests = append(requests, fmt.Sprintf(`"package-%d": "^1.0.0"`, i))
		entries = append(entries, fmt.Sprintf(`"node_modules/package-%d": {"version": %q}`, i, version))
	}
	manifest := fmt.Sprintf(`{"name": "app", "dependencies": {%s}}`, strings.Join(requests, ", "))
	locked := fmt.Sprintf(`{"lockfileVersion": 3, "packages": {"": %s, %s}}`, manifest, strings.Join(entries, ",\n"))
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "package.json"), []byte(manifest), 0o644),
		os.WriteFile(filepath.Join(folder, "package-lock.json"), []byte(locked), 0o644))
}
