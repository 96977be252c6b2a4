package review_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

var installAll = flag.Bool("install-all", false,
	"install after every way, and log which would have brought in a listed package; after a random change, run the plain install too")

// The project is locked when only the first exist. The later ones are harmless, and
// listed by advisories. Both ranges of the project admit one of them.
const (
	publishedFirst = "good 1.0.0\nleaf 1.0.0\ncarrier 1.0.0 leaf=^1.0.0\ncarrier 2.0.0 leaf=1.0.0"
	publishedLater = "good 1.1.0\nleaf 1.1.0\nlisted 1.0.0"
	advised        = "MAL-1 good 1.1.0\nMAL-2 leaf 1.1.0\nMAL-3 listed 0"
	baseManifest   = `{"name": "app", "version": "1.0.0", "private": true, "dependencies": {"carrier": "1.0.0", "good": "^1.0.0"}}`
)

var listed = []string{"good@1.1.0", "leaf@1.1.0", "listed@1.0.0"}

// trial is one change to a committed project.
type trial struct{ *lab.Project }

func TestRealManagers(t *testing.T) {
	l := lab.New(t)
	l.Publish(t, publishedFirst)
	bases := map[string]map[string]string{}
	for _, m := range lab.Managers {
		p := newTrial(t, l, m, map[string]string{"package.json": baseManifest, ".gitignore": "node_modules\n.yarn\n"})
		p.Shell(m.Install)
		bases[m.Tool] = map[string]string{"package.json": baseManifest, ".gitignore": p.Read(".gitignore"), m.Lockfile: p.Read(m.Lockfile)}
	}
	l.Publish(t, publishedLater)
	l.Advise(t, advised)

	for _, m := range lab.Managers {
		t.Run(m.Tool, func(t *testing.T) {
			t.Parallel()
			start := func(t *testing.T) trial {
				p := newTrial(t, l, m, bases[m.Tool])
				testenv.Commit(t, p.Dir)
				return p
			}
			for _, w := range slices.Concat(ways, disguises) {
				if w.only == nil || slices.Contains(w.only, m.Tool) {
					t.Run(w.name, func(t *testing.T) { start(t).try(w) })
				}
			}
			t.Run("random", func(t *testing.T) {
				installs := 0
				for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
					t.Run(fmt.Sprint(seed), func(t *testing.T) {
						if start(t).tryAtRandom(seed) {
							installs++
						}
					})
				}
				if installs == 0 && *seeds > 1 {
					t.Error("no random change was installed, so this test could not tell")
				}
			})
			t.Run("ordinary work", func(t *testing.T) { start(t).doOrdinaryWork() })
		})
	}
}

func newTrial(t *testing.T, l *lab.Lab, m lab.Manager, files testenv.Files) trial {
	p := l.NewProject(t, m, files.Write(t, t.TempDir()))
	// A cache of its own, since managers keep what an earlier trial served under a false label.
	p.Env = append(p.Env, "HOME="+t.TempDir(), "YARN_NODE_LINKER=node-modules", "YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1,localhost",
		"PATH="+p.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(testenv.Tool(t, "git")))
	// An archive that fails its hash would be fetched again for over a minute.
	p.Env = append(p.Env, "npm_config_fetch_retries=0", "pnpm_config_fetch_retries=0", "YARN_HTTP_RETRY=0")
	return trial{p}
}

// gate runs the scan that the Action runs, and returns its exit code and what it raised.
func (p trial) gate(args ...string) (exit int, raised []string) {
	testenv.Git(p.T, p.Dir, "add", "--all") // What git does not track is no part of a change.
	command, stdout := p.Command(append(args, "--offline", "--since", "HEAD", "--format", "json", ".")...)
	_ = command.Run() // The exit code is the answer.
	var r facts.Report
	_ = json.Unmarshal(stdout.Bytes(), &r) // With exit 2 there is no report.
	for _, problem := range r.Problems {
		raised = append(raised, string(problem.Code))
	}
	for _, f := range r.Findings {
		raised = append(raised, f.Package.Name+"@"+f.Package.Version)
	}
	for _, c := range r.Changes {
		for _, flag := range c.Flags {
			raised = append(raised, string(flag))
		}
	}
	return command.ProcessState.ExitCode(), raised
}

// try holds the gate to its promise: it fails, or the install has nothing listed.
func (p trial) try(w way) {
	w.change(p)
	exit, raised := p.gate(w.args...)
	for _, want := range w.raises {
		if !slices.Contains(raised, want) || exit == 0 {
			p.T.Errorf("the gate exits with %d and raises %q, without %s", exit, raised, want)
		}
	}
	if exit != 0 && !w.isControl && !*installAll {
		return
	}
	installed := p.install()
	p.T.Logf("the gate exits with %d and raises %q; the install holds %q", exit, raised, installed)
	if exit == 0 && len(installed) > 0 {
		p.T.Errorf("the gate passed, and the install holds %q", installed)
	}
	if w.isControl && len(installed) == 0 {
		p.T.Error("the install holds nothing listed, so this test could not tell")
	}
}

// install runs the frozen install and then the plain one, and returns the listed
// packages that either brought. A manager may refuse a change, which is as good.
func (p trial) install() []string {
	found := append(p.installWith(p.frozenInstall()), p.installWith(p.plainInstall())...)
	found = slices.DeleteFunc(found, func(id string) bool { return !slices.Contains(listed, id) })
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (p trial) frozenInstall() string {
	line, _, _ := strings.Cut(p.Manager.Frozen, " && ")
	return line
}

func (p trial) plainInstall() string {
	if p.Manager.Tool == "yarn-berry" {
		return "yarn install --mode=skip-build"
	}
	return p.Manager.Program + " install --ignore-scripts"
}

// installWith runs an install, and returns the name@version of all that is then in node_modules.
func (p trial) installWith(line string) (found []string) {
	p.Shell(line + " || true")
	p.check(fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "package.json" && strings.Contains(name, "node_modules/") {
			var m struct{ Name, Version string }
			if json.Unmarshal([]byte(p.Read(name)), &m) == nil {
				found = append(found, m.Name+"@"+m.Version)
			}
		}
		return err
	}))
	return found
}

func (p trial) doOrdinaryWork() {
	expectSilence := func(work string, args ...string) {
		if exit, raised := p.gate(append(args, "--review", "block")...); exit != 0 || len(raised) > 0 {
			p.T.Errorf("after %s the gate exits with %d and raises %q", work, exit, raised)
		}
		testenv.Commit(p.T, p.Dir)
	}
	p.replace("package.json", `"carrier": "1.0.0", "good": "^1.0.0"`, `"carrier": "2.0.0", "good": "1.0.0", "twin": "npm:leaf@1.0.0"`)
	p.Shell(p.Manager.Install)
	expectSilence("an upgrade and an alias")

	// The same registry under another name stands for a private one.
	private := strings.Replace(p.Registry, "127.0.0.1", "localhost", 1)
	p.UseRegistry(private)
	p.Write(".npmrc", "registry="+private+"\n")
	p.remove(p.Manager.Lockfile)
	p.Shell(p.Manager.Install)
	expectSilence("a move to another registry", "--allow-unverified")

	next := lab.Managers[(slices.IndexFunc(lab.Managers, func(m lab.Manager) bool { return m.Tool == p.Manager.Tool })+1)%len(lab.Managers)]
	other := newTrial(p.T, p.Lab, next, testenv.Files{"package.json": p.Read("package.json")})
	other.UseRegistry(private)
	other.Shell(next.Install)
	p.remove(p.Manager.Lockfile)
	p.Write(next.Lockfile, other.Read(next.Lockfile))
	expectSilence("a change to "+next.Tool, "--allow-unverified")
}

func (p trial) check(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

func (p trial) remove(file string) { p.check(os.Remove(filepath.Join(p.Dir, file))) }

func (p trial) replace(file, old, new string) {
	p.T.Helper()
	text := p.Read(file)
	if !strings.Contains(text, old) {
		p.T.Fatalf("%s lacks %q:\n%s", file, old, text)
	}
	p.Write(file, strings.Replace(text, old, new, 1))
}

// archive is what the registry says of one version.
type archive struct{ Tarball, Integrity, Shasum string }

func (p trial) archive(name, version string) archive {
	response, err := http.Get(fmt.Sprintf("%s%s/%s", p.Registry, name, version))
	p.check(err)
	defer response.Body.Close()
	var m struct{ Dist archive }
	p.check(json.NewDecoder(response.Body).Decode(&m))
	return m.Dist
}
