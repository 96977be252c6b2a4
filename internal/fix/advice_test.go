package fix_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// world is a registry, its advisories and a project, drawn at random.
type world struct {
	first, later, advisories []string
	// declared lists what the project and its workspace ask for.
	declared []declaration
}

type declaration struct {
	file, alias, name, spec string
	sections                []string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func drawWorld(seed uint64) (w world) {
	r := rand.New(rand.NewPCG(seed, 0))
	// flaw gives a package an advisory, and returns the version that fixes it.
	flaw := func(name string) string {
		fixed := pick(r, "1.0.1", "1.0.1", "1.1.0", "2.0.0")
		w.advisories = append(w.advisories, fmt.Sprintf("FX-%d-%d %s 0 %s", seed, len(w.advisories), name, fixed))
		if id := fmt.Sprintf("%d%d", seed, len(w.advisories)); fixed != "2.0.0" && r.IntN(2) == 0 {
			w.advisories = append(w.advisories, pick(r, "MAL-2026-"+id+" "+name+" 1.2.0 2.0.0", "FX-"+id+" "+name+" 1.2.0"))
		}
		return fixed
	}
	publish := func(name, needs, needsLater string) {
		w.first = append(w.first, name+" 1.0.0 "+needs)
		for _, version := range []string{"1.0.1", "1.1.0", "1.2.0", "2.0.0"} {
			w.later = append(w.later, name+" "+version+" "+needsLater)
		}
	}
	declare := func(name string) {
		d := declaration{file: pick(r, "package.json", "api/package.json"), alias: name, name: name, spec: pick(r, "1.0.0", "^1.0.0", "~1.0.0", "1.x")}
		d.sections = strings.Fields(pick(r, "dependencies", "dependencies", "devDependencies", "optionalDependencies",
			"dependencies devDependencies", "devDependencies peerDependencies"))
		if r.IntN(4) == 0 && len(d.sections) == 1 {
			d.alias, d.spec = "old-"+strings.Trim(path.Base(name), "@"), "npm:"+name+"@"+d.spec
		}
		w.declared = append(w.declared, d)
	}
	for i := range 2 {
		alone, parent, child := fmt.Sprintf("@s%d/alone-%d", seed, i), fmt.Sprintf("s%d-parent-%d", seed, i), fmt.Sprintf("s%d-child-%d", seed, i)
		flaw(alone)
		publish(alone, "", "")
		declare(alone)

		needs := child + "=" + pick(r, "^1.0.0", "^1.0.0", "~1.0.0", "1.0.0")
		publish(child, "", "")
		publish(parent, needs, pick(r, needs, child+"="+flaw(child)))
		declare(parent)
		switch r.IntN(3) {
		case 0:
			flaw(parent)
		case 1:
			declare(child)
		}
	}
	return w
}

func (w world) write(p *project) {
	files := edit.Files{
		"package.json":     []byte(`{"name": "app", "private": true, "workspaces": ["api"]}`),
		"api/package.json": []byte(`{"name": "api", "version": "1.0.0"}`),
	}
	for _, d := range w.declared {
		for _, section := range d.sections {
			spec := d.spec
			if section == "peerDependencies" {
				spec = "*"
			}
			check(files.Set(edit.Field{File: d.file, Path: []string{section, d.alias}, Value: spec}))
		}
	}
	for name, text := range files {
		p.Write(name, string(text))
	}
	if p.Manager.Program == "pnpm" {
		p.Write("pnpm-workspace.yaml", "packages: [api]\n")
	}
}

// TestEveryCommandOfAScanHolds runs all that a scan prints, in a random order, and scans
// again. FSCAN_TEST_SEEDS sets the number of worlds.
func TestEveryCommandOfAScanHolds(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	seeds, _ := strconv.Atoi(os.Getenv("FSCAN_TEST_SEEDS"))
	var worlds []world
	var all world
	for seed := range max(seeds, 1) {
		w := drawWorld(uint64(seed + 1))
		worlds = append(worlds, w)
		all.first, all.later = append(all.first, w.first...), append(all.later, w.later...)
		all.advisories = append(all.advisories, w.advisories...)
	}
	var cases []labCase
	for i, w := range worlds {
		cases = append(cases, labCase{name: fmt.Sprint("seed ", i+1), write: w.write, test: func(p *project) {
			p.T.Logf("%+v", w)
			p.followAdvice(rand.New(rand.NewPCG(uint64(i), 1)))
		}})
	}
	l.Advise(t, strings.Join(all.advisories, "\n"))
	runCases(t, l, strings.Join(all.first, "\n"), strings.Join(all.later, "\n"), cases)
}

// declarations lists each dependency's file, section, name, and alias or registry.
func (p *project) declarations() string {
	var all []string
	for _, file := range []string{"package.json", "api/package.json"} {
		text, _ := os.ReadFile(filepath.Join(p.Dir, file))
		for _, field := range (edit.Files{file: text}).Fields(file) {
			if strings.HasSuffix(strings.ToLower(field.Path[0]), "dependencies") {
				all = append(all, fmt.Sprint(file, field.Path, spec.Parse(field.Value).Prefix))
			}
		}
	}
	slices.Sort(all)
	return strings.Join(all, "\n")
}

// followAdvice checks the promise of a scan's commands. Every finding here has one.
func (p *project) followAdvice(r *rand.Rand) {
	p.T.Helper()
	p.Env = append(p.Env, "npm_config_ignore_scripts=true", "pnpm_config_ignore_scripts=true", "YARN_ENABLE_SCRIPTS=false")
	if p.Manager.Tool == "yarn" {
		p.Env = append(p.Env, "YARN_IGNORE_SCRIPTS=true")
	}
	check(os.Symlink(p.Fscan, filepath.Join(p.Getenv("PATH"), "fscan")))
	declared, upgrades := p.declarations(), lab.RunJSON[facts.Report](p.Project, 1, "--offline").Upgrades
	r.Shuffle(len(upgrades), func(i, j int) { upgrades[i], upgrades[j] = upgrades[j], upgrades[i] })
	for _, u := range upgrades {
		for _, command := range u.Commands {
			p.Shell(strings.Replace(command, "fscan fix", "fscan fix --offline --fail-on none", 1))
		}
	}
	// What the mildest commands leave, fscan fix must clear with the flags that it asks for.
	if slices.ContainsFunc(upgrades, func(u facts.Upgrade) bool { return u.ByFix }) {
		left := p.fix(0, "--dry-run", "--fail-on", "none")
		if len(left.Steps) > 0 {
			p.T.Errorf("the commands left what plain fix can do: %s", methods(left))
		}
		for _, f := range left.Remaining {
			if f.Code != refusal.NeedsMajor && f.Code != refusal.NeedsOverride {
				p.T.Errorf("after the commands: %s", f.Reason)
			}
		}
		if len(left.Remaining) > 0 {
			p.fix(0, "--major", "--overrides")
		}
	}
	for _, f := range lab.RunJSON[facts.Report](p.Project, 0, "--offline").Findings {
		p.T.Errorf("%s@%s has %s after the commands", f.Package.Name, f.Package.Version, f.Advisory.ID)
	}
	p.expect("the declarations", p.declarations(), declared)
}
