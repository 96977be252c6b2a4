package scan

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

// In the baseline, cors has one advisory, of low severity, which fixedCors clears.
const (
	cors, fixedCors = "@fastify/cors@11.3.1", "@fastify/cors@11.4.0"
	corsID          = "CVE-2026-120215"
)

type files = testenv.Files

// npmProject returns a manifest and a lockfile in dir. Each package is NAME@VERSION,
// with "dev " before it for a development dependency.
func npmProject(dir string, packages ...string) files {
	type entry struct {
		Name            string            `json:"name,omitempty"`
		Version         string            `json:"version,omitempty"`
		Dev             bool              `json:"dev,omitempty"`
		Dependencies    map[string]string `json:"dependencies,omitempty"`
		DevDependencies map[string]string `json:"devDependencies,omitempty"`
	}
	root := entry{Name: "app", Dependencies: map[string]string{}, DevDependencies: map[string]string{}}
	entries := map[string]entry{"": root}
	for _, p := range packages {
		p, dev := strings.CutPrefix(p, "dev ")
		at := strings.LastIndex(p, "@")
		name, version := p[:at], p[at+1:]
		entries["node_modules/"+name] = entry{Version: version, Dev: dev}
		if dev {
			root.DevDependencies[name] = version
		} else {
			root.Dependencies[name] = version
		}
	}
	manifest, _ := json.MarshalIndent(root, "", "  ")
	locked, _ := json.MarshalIndent(entries, "", "  ")
	return files{
		path.Join(dir, "package.json"):      string(manifest),
		path.Join(dir, "package-lock.json"): fmt.Sprintf(`{"name": "app", "lockfileVersion": 3, "packages": %s}`, locked),
	}
}

func join(all ...files) files {
	joined := files{}
	for _, f := range all {
		maps.Copy(joined, f)
	}
	return joined
}

var today = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// scanIn scans dir against the baseline.
func scanIn(t *testing.T, dir string, options Options) (*facts.Report, error) {
	options.Dir, options.Database, options.Now = dir, "builtin", func() time.Time { return today }
	scanner, err := Open(t.Context(), options)
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	result, err := scanner.Scan(t.Context(), nil)
	if err != nil {
		return nil, err
	}
	return result.Report, nil
}

// outline gives a line to each finding and notice of a report, or to the error.
func outline(r *facts.Report, err error) []string {
	if err != nil {
		return []string{"error " + err.Error()}
	}
	var lines []string
	for _, f := range r.Findings {
		state := "shown"
		if f.Blocking {
			state = "blocks"
		} else if f.Existing {
			state = "existing"
		}
		lines = append(lines, state+" "+f.Lockfile+" "+f.Package.Name)
	}
	for _, f := range r.Ignored {
		lines = append(lines, "ignored "+f.Lockfile+" "+f.Package.Name)
	}
	for _, f := range r.Cleared {
		lines = append(lines, "cleared "+f.Lockfile+" "+f.Package.Name)
	}
	for _, n := range r.Warnings {
		lines = append(lines, "warning "+string(n.Code)+" "+n.Path)
	}
	for _, n := range r.Problems {
		lines = append(lines, "problem "+string(n.Code)+" "+n.Path)
	}
	return lines
}

// expectOutline checks that each line starts as wanted.
func expectOutline(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
