package lab

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// Project is a folder, with the environment of a user who has one package manager.
type Project struct {
	*Lab
	T       *testing.T
	Manager Manager
	Dir     string
	Env     []string
}

// NewProject returns the project in dir, for a user of m.
func (l *Lab) NewProject(t *testing.T, m Manager, dir string) *Project {
	home, bin := filepath.Join(l.Dir, m.Tool, "home"), t.TempDir()
	check(os.MkdirAll(home, 0o755))
	for name, tool := range map[string]string{"npm": "npm", "node": cmp.Or(m.Node, "node"), m.Program: m.Tool} {
		check(os.Symlink(must(filepath.EvalSymlinks(testenv.Tool(t, tool))), filepath.Join(bin, name)))
	}
	// The scripts need these, and must be able to run for their silence to mean anything.
	for _, name := range []string{"sh", "touch"} {
		check(os.Symlink(must(exec.LookPath(name)), filepath.Join(bin, name)))
	}
	p := &Project{Lab: l, T: t, Manager: m, Dir: dir}
	p.Env = append(feedtest.LoopbackEnv(t).List(), "PATH="+bin, "HOME="+home, "TMPDIR="+t.TempDir(), "FSCAN_DB="+l.db,
		"npm_config_update_notifier=false", "npm_config_audit=false",
		"pnpm_config_update_notifier=false", "pnpm_config_minimum_release_age=0")
	p.Env = append(p.Env, m.Env...)
	if m.Tool == "yarn" {
		// Two runs of Yarn 1 cannot share a cache, and root's is not under HOME.
		p.Env = append(p.Env, "YARN_CACHE_FOLDER="+t.TempDir())
	}
	p.UseRegistry(l.Registry)
	return p
}

// UseRegistry points the project's manager, and fscan, at a registry.
func (p *Project) UseRegistry(address string) {
	p.Env = append(p.Env, "npm_config_registry="+address, "pnpm_config_registry="+address, p.Manager.RegistryVariable+"="+address,
		"FSCAN_REGISTRY_URL="+address)
}

// Write saves a file of the project.
func (p *Project) Write(name, text string) { writeFile(filepath.Join(p.Dir, name), text) }

// Read returns a file of the project.
func (p *Project) Read(name string) string {
	return string(must(os.ReadFile(filepath.Join(p.Dir, name))))
}

// Getenv returns one of the user's variables.
func (p *Project) Getenv(name string) (value string) {
	for _, entry := range p.Env {
		if rest, ok := strings.CutPrefix(entry, name+"="); ok {
			value = rest
		}
	}
	return value
}

// Shell runs a command line as the user would, and fails the test if it fails.
func (p *Project) Shell(line string) {
	p.T.Helper()
	command := exec.Command("sh", "-c", line)
	command.Dir, command.Env = p.Dir, p.Env
	out, err := command.CombinedOutput()
	if p.T.Logf("$ %s\n%s", line, out); err != nil {
		p.T.Fatal(err)
	}
}

// Command prepares a run of fscan in the project.
func (p *Project) Command(args ...string) (command *exec.Cmd, stdout *bytes.Buffer) {
	command, stdout = exec.Command(p.Fscan, args...), &bytes.Buffer{}
	command.Dir, command.Env, command.Stdout, command.Stderr = p.Dir, p.Env, stdout, p.T.Output()
	return command, stdout
}

// RunJSON runs fscan, checks its exit code and decodes what it prints.
func RunJSON[T any](p *Project, wantExit int, args ...string) (result T) {
	p.T.Helper()
	command, stdout := p.Command(append(args, "--format", "json")...)
	_ = command.Run() // The exit code is checked below.
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil || command.ProcessState.ExitCode() != wantExit {
		p.T.Errorf("fscan %v: exit code %d, want %d; %v", args, command.ProcessState.ExitCode(), wantExit, err)
	}
	return result
}

// Snapshot returns every file of the project.
func (p *Project) Snapshot() map[string]string {
	all := map[string]string{}
	check(fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all[name] = p.Read(name)
		}
		return err
	}))
	return all
}
