package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// growth is an input that could cost more than in proportion to its size.
type growth struct {
	// work has a place for the larger size.
	work string
	size int
	// write makes a project of size n in dir, and returns further flags for its scan.
	// Each has n findings, none of which fails it.
	write func(dir string, n int) ([]string, error)
	// oneFinding is set where there is instead just one, which is not in use.
	oneFinding bool
}

func (b *bench) growthRows() ([]row, error) {
	var rows []row
	for _, g := range []growth{
		{"%d workspaces, each with an ignore by folder", 1000, writeWorkspaceIgnores, false},
		{"Usage evidence for %d workspaces, each depending on three others", 1000, writeLinkedWorkspaces, true},
		{"%d ignores on as many findings", 10_000, ignoresIn(".fscan.yaml", "ignore:\n", "- {id: %s, package: %s, reason: r}\n", ""), false},
		{"%d ignores in `osv-scanner.toml`", 10_000, ignoresIn("osv-scanner.toml", "", "[[IgnoredVulns]]\nid = %q # %s\n", ""), false},
		{"%d VEX statements", 10_000, ignoresIn("vex.json", `{"@context": "https://openvex.dev/ns/v0.2.0", "statements": [`,
			`{"vulnerability": {"name": %q}, "status": "fixed", "products": [{"@id": "pkg:npm/%s"}]},`,
			`{"vulnerability": {"name": "other"}, "status": "fixed"}]}`), false},
		{"`--since` after renaming the parent of %d projects", 400, writeRenamedProjects, false},
	} {
		var scans []command
		for _, n := range []int{g.size / 10, g.size} {
			scan, err := b.growthScan(g, n)
			if err != nil {
				return nil, err
			}
			scans = append(scans, scan)
		}
		samples, err := b.quick(scans...)
		if err != nil {
			return nil, err
		}
		slower := ratio(samples[1].wall, samples[0].wall)
		rows = append(rows, row{
			work:     fmt.Sprintf(g.work, g.size) + ", against a tenth",
			measured: fmt.Sprintf("%.1f times the time: %s against %s", slower, brief(samples[1].wall), brief(samples[0].wall)),
			target:   "at most 12 times",
			met:      slower <= 12,
		})
	}
	return rows, nil
}

// growthScan makes the project, and a database with an advisory on each of its packages.
func (b *bench) growthScan(g growth, n int) (command, error) {
	dir, err := os.MkdirTemp(b.work, "growth")
	if err != nil {
		return command{}, err
	}
	project, records, database := filepath.Join(dir, "project"), filepath.Join(dir, "records.json"), filepath.Join(dir, "db")
	err = writeFile(records, "["+each(n, ",", func(id, name string) string {
		return fmt.Sprintf(`{"id": %q, "published": "2026-01-01T00:00:00Z", "modified": "2026-01-01T00:00:00Z", `+
			`"affected": [{"package": {"ecosystem": "npm", "name": %q}, `+
			`"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.0.1"}]}]}]}`, id, name)
	})+"]")
	if err == nil {
		err = setUp(nil, b.fscan, "db", "import", records, "--db", database)
	}
	if err != nil {
		return command{}, err
	}
	flags, err := g.write(project, n)
	if err != nil {
		return command{}, err
	}
	scan := command{args: append([]string{
		b.fscan, project, "--db", database, "--offline", "--require-source", "builtin", "--max-age", "0", "--format", "json",
	}, flags...)}
	r, err := b.report(scan)
	switch {
	case err != nil:
	case g.oneFinding:
		if len(r.Findings) != 1 || r.Findings[0].Usage == nil || r.Findings[0].Usage.Status != "not-in-use" {
			err = fmt.Errorf(g.work+": expected one finding that is not in use", n)
		}
	case len(r.Findings)+len(r.Ignored) != n:
		err = fmt.Errorf(g.work+": %d findings and %d ignored", n, len(r.Findings), len(r.Ignored))
	}
	return scan, err
}

// each joins a text for each of n advisories and their packages.
func each(n int, separator string, text func(id, name string) string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = text(fmt.Sprintf("CVE-2099-%d", 10_000+i), fmt.Sprintf("fx-%d", i))
	}
	return strings.Join(texts, separator)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// writeLockfile writes an npm lockfile from the fields of its root and its other entries.
func writeLockfile(dir, root, entries string) error {
	return writeFile(filepath.Join(dir, "package-lock.json"), `{"lockfileVersion": 3, "packages": {"": {`+root+"},\n"+entries+"}}")
}

func request(_, name string) string   { return fmt.Sprintf(`%q: "^1.0.0"`, name) }
func lockEntry(_, name string) string { return `"node_modules/` + name + `": {"version": "1.0.0"}` }

func ignoresIn(file, head, item, tail string) func(string, int) ([]string, error) {
	return func(dir string, n int) ([]string, error) {
		items := each(n, "", func(id, name string) string { return fmt.Sprintf(item, id, name) })
		err := writeFile(filepath.Join(dir, file), head+items+tail)
		if err == nil && file == "vex.json" {
			err = writeFile(filepath.Join(dir, ".fscan.yaml"), "vex: vex.json")
		}
		if err != nil {
			return nil, err
		}
		return nil, writeLockfile(dir, `"dependencies": {`+each(n, ",\n", request)+"}", each(n, ",\n", lockEntry))
	}
}

// writeWorkspaceIgnores gives every workspace its own package, and one that all share.
func writeWorkspaceIgnores(dir string, n int) ([]string, error) {
	ignores := each(n, "", func(id, name string) string {
		return fmt.Sprintf("- {id: %s, workspace: w/%s, reason: r}\n- {id: CVE-2099-10000, workspace: w/%[2]s, reason: r}\n", id, name)
	})
	if err := writeFile(filepath.Join(dir, ".fscan.yaml"), "ignore:\n"+ignores); err != nil {
		return nil, err
	}
	return nil, writeLockfile(dir, `"workspaces": ["w/*"]`, each(n, ",\n", func(_, name string) string {
		needs := request("", name)
		if name != "fx-0" {
			needs += ", " + request("", "fx-0")
		}
		return fmt.Sprintf(`"w/%s": {"name": "w-%[1]s", "dependencies": {%s}}, "node_modules/w-%[1]s": {"link": true, "resolved": "w/%[1]s"}, %[3]s`,
			name, needs, lockEntry("", name))
	}))
}

// writeLinkedWorkspaces makes each workspace import the next three, so that most reach most others.
// All use one package without meeting its trigger, so that no early hit ends the search.
func writeLinkedWorkspaces(dir string, n int) ([]string, error) {
	files := map[string]string{
		"package.json": `{"workspaces": ["w/*"]}`,
		".fscan.yaml":  "usage-rules: rules.yaml\n",
		"rules.yaml":   "rules: [{ids: CVE-2099-10000, package: fx-0, kind: call, trigger: It is called., firm: true, when: {call: 'fx-0:risky'}}]",
	}
	entries := []string{lockEntry("", "fx-0")}
	for i := range n {
		needs, code := request("", "fx-0"), "import fx from 'fx-0'\nfx.safe()\n"
		for step := 1; step <= 3; step++ {
			other := fmt.Sprintf("w-%d", (i+step)%n)
			needs += ", " + request("", other)
			code += fmt.Sprintf("import %q\n", other)
		}
		manifest := fmt.Sprintf(`{"name": "w-%d", "version": "1.0.0", "dependencies": {%s}}`, i, needs)
		files[fmt.Sprintf("w/%d/package.json", i)] = manifest
		files[fmt.Sprintf("w/%d/index.js", i)] = code
		entries = append(entries, fmt.Sprintf(`"w/%d": %s, "node_modules/w-%[1]d": {"link": true, "resolved": "w/%[1]d"}`, i, manifest))
	}
	for name, text := range files {
		if err := writeFile(filepath.Join(dir, name), text); err != nil {
			return nil, err
		}
	}
	return []string{"--fail-on", "none"}, writeLockfile(dir, `"workspaces": ["w/*"]`, strings.Join(entries, ",\n"))
}

// writeRenamedProjects gives every project its own package, and 150 that all share.
func writeRenamedProjects(dir string, n int) ([]string, error) {
	shared := func(text func(_, name string) string) string {
		return each(150, ",\n", func(_, name string) string { return text("", "shared-"+name) })
	}
	for i := range n {
		name := fmt.Sprintf("fx-%d", i)
		root := `"dependencies": {` + request("", name) + "," + shared(request) + "}"
		if err := writeLockfile(filepath.Join(dir, "old", name), root, lockEntry("", name)+","+shared(lockEntry)); err != nil {
			return nil, err
		}
	}
	git := []string{"git", "-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.com"}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "."}, {"commit", "--quiet", "--message=before"}, {"mv", "old", "new"}} {
		if err := setUp(nil, append(git, args...)...); err != nil {
			return nil, err
		}
	}
	return []string{"--since", "HEAD"}, nil
}
