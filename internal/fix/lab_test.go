package fix_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// lab is a local registry with no uplink, an advisory database and the built command.
type lab struct {
	dir, registry, db, fscan string
	// marker is the file that every install script tries to create.
	marker string
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func writeFile(file, text string) {
	check(os.MkdirAll(filepath.Dir(file), 0o755))
	check(os.WriteFile(file, []byte(text), 0o644))
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func newLab(t *testing.T) *lab {
	if os.Getenv("FSCAN_TEST_TOOLS") == "" {
		t.Skip("skipped: set FSCAN_TEST_TOOLS=1 to run the real package managers")
	}
	address, dir := freeAddress(), t.TempDir()
	l := &lab{dir: dir, registry: "http://" + address + "/", db: filepath.Join(dir, "advisories.db"), fscan: testenv.Binary(t), marker: filepath.Join(dir, "a-script-ran")}
	writeFile(filepath.Join(dir, "verdaccio.yaml"), `
storage: ./storage
packages: {'**': {access: $all, publish: $all}}
web: {enable: false}
log: {type: stdout, level: error}
`)
	server := exec.Command(testenv.Tool(t, "verdaccio"), "--config", filepath.Join(dir, "verdaccio.yaml"), "--listen", address)
	server.Env, server.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, os.Stderr
	check(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		response, err := http.Get(l.registry + "-/ping")
		if err == nil {
			response.Body.Close()
			return l
		}
		if time.Now().After(deadline) {
			t.Fatalf("verdaccio did not start: %v", err)
		}
	}
}

type manifest struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Deprecated   string            `json:"deprecated,omitempty"`
	Scripts      map[string]string `json:"scripts"`
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Peers        map[string]string `json:"peerDependencies,omitempty"`
	Dist         map[string]string `json:"dist,omitempty"`
}

func (l *lab) scripts() map[string]string {
	touch := "touch " + l.marker
	return map[string]string{"preinstall": touch, "install": touch, "postinstall": touch, "prepare": touch}
}

// publish takes lines of "name version", then "deprecated", "dependency=range" or "peer:dependency=range".
func (l *lab) publish(t *testing.T, lines string) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.Fields(line)
		m := manifest{Name: words[0], Version: words[1], Scripts: l.scripts(), Dependencies: map[string]string{}, Peers: map[string]string{}}
		for _, word := range words[2:] {
			name, spec, isDependency := strings.Cut(word, "=")
			if peer, isPeer := strings.CutPrefix(name, "peer:"); isPeer {
				m.Peers[peer] = spec
			} else if isDependency {
				m.Dependencies[name] = spec
			} else {
				m.Deprecated = "Broken build"
			}
		}
		archive := pack(must(json.Marshal(m)))
		file, strong := fmt.Sprintf("%s-%s.tgz", filepath.Base(m.Name), m.Version), sha512.Sum512(archive)
		m.Dist = map[string]string{
			"tarball": l.registry + m.Name + "/-/" + file, "shasum": fmt.Sprintf("%x", sha1.Sum(archive)),
			"integrity": "sha512-" + base64.StdEncoding.EncodeToString(strong[:]),
		}
		body := fmt.Sprintf(`{"name":%q,"dist-tags":{"latest":%q},"versions":{%[2]q:%s},"_attachments":{%q:{"data":%q,"length":%d}}}`,
			m.Name, m.Version, must(json.Marshal(m)), file, base64.StdEncoding.EncodeToString(archive), len(archive))
		request := must(http.NewRequest(http.MethodPut, l.registry+strings.Replace(m.Name, "/", "%2f", 1), strings.NewReader(body)))
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		check(err)
		response.Body.Close()
		if response.StatusCode != http.StatusCreated {
			t.Fatalf("publishing %s: %s", line, response.Status)
		}
	}
}

func pack(manifest []byte) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	check(w.WriteHeader(&tar.Header{Name: "package/package.json", Mode: 0o644, Size: int64(len(manifest))}))
	must(w.Write(manifest))
	check(errors.Join(w.Close(), compressed.Close()))
	return archive.Bytes()
}

// advise imports an OSV export made of lines of "id name introduced [fixed]".
func (l *lab) advise(t *testing.T, lines string) {
	var export bytes.Buffer
	w := zip.NewWriter(&export)
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.Fields(line)
		events := fmt.Sprintf(`{"introduced":%q}`, words[2])
		if len(words) > 3 {
			events += fmt.Sprintf(`,{"fixed":%q}`, words[3])
		}
		fmt.Fprintf(must(w.Create(words[0]+".json")), `{"id":%q,"modified":%q,"summary":"A flaw","database_specific":{"severity":"HIGH"},
			"affected":[{"package":{"ecosystem":"npm","name":%q},"ranges":[{"type":"SEMVER","events":[%s]}]}]}`,
			words[0], time.Now().UTC().Format(time.RFC3339), words[1], events)
	}
	check(w.Close())
	writeFile(filepath.Join(l.dir, "all.zip"), export.String())
	command := exec.Command(l.fscan, "db", "import", filepath.Join(l.dir, "all.zip"))
	command.Env = append(feedtest.LoopbackEnv(t).List(), "FSCAN_DB="+l.db)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("importing advisories: %v\n%s", err, out)
	}
}

// project is a folder, with the environment of a user who has one package manager.
type project struct {
	*lab
	t       *testing.T
	manager packageManager
	dir     string
	env     []string
}

func (l *lab) newProject(t *testing.T, m packageManager, dir string) *project {
	home, bin := filepath.Join(l.dir, m.tool, "home"), t.TempDir()
	check(os.MkdirAll(home, 0o755))
	for name, tool := range map[string]string{"npm": "npm", "node": "node", m.program: m.tool} {
		check(os.Symlink(must(filepath.EvalSymlinks(testenv.Tool(t, tool))), filepath.Join(bin, name)))
	}
	// The scripts need these, and must be able to run for their silence to mean anything.
	for _, name := range []string{"sh", "touch"} {
		check(os.Symlink(must(exec.LookPath(name)), filepath.Join(bin, name)))
	}
	p := &project{lab: l, t: t, manager: m, dir: dir}
	p.env = append(feedtest.LoopbackEnv(t).List(), "PATH="+bin, "HOME="+home, "TMPDIR="+t.TempDir(), "FSCAN_DB="+l.db,
		"npm_config_update_notifier=false", "npm_config_audit=false", "pnpm_config_update_notifier=false", "pnpm_config_minimum_release_age=0")
	p.env = append(p.env, m.env...)
	p.useRegistry(l.registry)
	return p
}

func (p *project) useRegistry(address string) {
	p.env = append(p.env, "npm_config_registry="+address, "pnpm_config_registry="+address, p.manager.registryVariable+"="+address)
}

func (p *project) write(name, text string) { writeFile(filepath.Join(p.dir, name), text) }
func (p *project) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(p.dir, name))))
}

func (p *project) getenv(name string) (value string) {
	for _, entry := range p.env {
		if rest, ok := strings.CutPrefix(entry, name+"="); ok {
			value = rest
		}
	}
	return value
}

// shell runs a command line as the user would, and fails the test if it fails.
func (p *project) shell(line string) {
	p.t.Helper()
	command := exec.Command("sh", "-c", line)
	command.Dir, command.Env = p.dir, p.env
	if out, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", line, err, out)
	}
}

func (p *project) command(args ...string) (command *exec.Cmd, stdout *bytes.Buffer) {
	command, stdout = exec.Command(p.fscan, args...), &bytes.Buffer{}
	command.Dir, command.Env, command.Stdout, command.Stderr = p.dir, p.env, stdout, p.t.Output()
	return command, stdout
}

// runJSON runs fscan, checks its exit code and decodes what it prints.
func runJSON[T any](p *project, wantExit int, args ...string) (result T) {
	p.t.Helper()
	command, stdout := p.command(append(args, "--format", "json")...)
	_ = command.Run() // The exit code is checked below.
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil || command.ProcessState.ExitCode() != wantExit {
		p.t.Errorf("fscan %v: exit code %d, want %d; %v", args, command.ProcessState.ExitCode(), wantExit, err)
	}
	return result
}

// snapshot returns every file of the project.
func (p *project) snapshot() map[string]string {
	all := map[string]string{}
	check(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all[name] = p.read(name)
		}
		return err
	}))
	return all
}
