// Package lab lets tests drive the real package managers and the built command
// against a registry on loopback.
package lab

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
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

// Lab is a local registry with no uplink, an advisory database and the built command.
type Lab struct {
	// Registry is its address, and Fscan the path of the command.
	Dir, Registry, Fscan string
	db                   string
	// Marker is the file that every install script tries to create.
	Marker string
	// Files has what Publish packs beside the manifest, by "name@version".
	Files map[string]testenv.Files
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

// New starts a lab, or skips the test unless FSCAN_TEST_TOOLS is set.
func New(t *testing.T) *Lab {
	if os.Getenv("FSCAN_TEST_TOOLS") == "" {
		t.Skip("skipped: set FSCAN_TEST_TOOLS=1 to run the real package managers")
	}
	address, dir := freeAddress(), t.TempDir()
	l := &Lab{
		Dir: dir, Registry: "http://" + address + "/", Fscan: testenv.Binary(t),
		db: filepath.Join(dir, "advisories.db"), Marker: filepath.Join(dir, "a-script-ran"),
	}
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
		response, err := http.Get(l.Registry + "-/ping")
		if err == nil {
			response.Body.Close()
			return l
		}
		if time.Now().After(deadline) {
			t.Fatalf("verdaccio did not start: %v", err)
		}
	}
}

type packageJSON struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Deprecated   string            `json:"deprecated,omitempty"`
	Scripts      map[string]string `json:"scripts,omitempty"`
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Peers        map[string]string `json:"peerDependencies,omitempty"`
	Engines      map[string]string `json:"engines,omitempty"`
	Dist         map[string]string `json:"dist,omitempty"`
}

// Scripts are install scripts that create Marker.
func (l *Lab) Scripts() map[string]string {
	touch := "touch " + l.Marker
	return map[string]string{"preinstall": touch, "install": touch, "postinstall": touch, "prepare": touch}
}

// Publish takes lines of "name version", then "deprecated", "scriptless", "dependency=range", "peer:dependency=range"
// or "engine:node=range".
func (l *Lab) Publish(t *testing.T, lines string) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.Fields(line)
		m := packageJSON{Name: words[0], Version: words[1], Scripts: l.Scripts()}
		m.Dependencies, m.Peers = map[string]string{}, map[string]string{}
		for _, word := range words[2:] {
			name, spec, isDependency := strings.Cut(word, "=")
			if peer, isPeer := strings.CutPrefix(name, "peer:"); isPeer {
				m.Peers[peer] = spec
			} else if name == "engine:node" {
				m.Engines = map[string]string{"node": spec}
			} else if isDependency {
				m.Dependencies[name] = spec
			} else if word == "scriptless" {
				m.Scripts = nil
			} else {
				m.Deprecated = "Broken build"
			}
		}
		archive := pack(must(json.Marshal(m)), l.Files[m.Name+"@"+m.Version])
		file, strong := fmt.Sprintf("%s-%s.tgz", filepath.Base(m.Name), m.Version), sha512.Sum512(archive)
		m.Dist = map[string]string{
			"tarball": l.Registry + m.Name + "/-/" + file, "shasum": fmt.Sprintf("%x", sha1.Sum(archive)),
			"integrity": "sha512-" + base64.StdEncoding.EncodeToString(strong[:]),
		}
		body := fmt.Sprintf(`{"name":%q,"dist-tags":{"latest":%q},"versions":{%[2]q:%s},"_attachments":{%q:{"data":%q,"length":%d}}}`,
			m.Name, m.Version, must(json.Marshal(m)), file, base64.StdEncoding.EncodeToString(archive), len(archive))
		request := must(http.NewRequest(http.MethodPut, l.Registry+strings.Replace(m.Name, "/", "%2f", 1), strings.NewReader(body)))
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		check(err)
		response.Body.Close()
		if response.StatusCode != http.StatusCreated {
			t.Fatalf("publishing %s: %s", line, response.Status)
		}
	}
}

func pack(manifest []byte, files testenv.Files) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	check(w.WriteHeader(&tar.Header{Name: "package/package.json", Mode: 0o644, Size: int64(len(manifest))}))
	must(w.Write(manifest))
	for name, text := range files {
		check(w.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(text))}))
		must(w.Write([]byte(text)))
	}
	check(errors.Join(w.Close(), compressed.Close()))
	return archive.Bytes()
}

// Advise imports an OSV export made of lines of "id name introduced [fixed]".
// Each is of high severity, unless its id starts with LOW-.
func (l *Lab) Advise(t *testing.T, lines string) {
	var records [][]byte
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.Fields(line)
		events := fmt.Sprintf(`{"introduced":%q}`, words[2])
		if len(words) > 3 {
			events += fmt.Sprintf(`,{"fixed":%q}`, words[3])
		}
		severity := "HIGH"
		if strings.HasPrefix(words[0], "LOW-") {
			severity = "LOW"
		}
		records = append(records, fmt.Appendf(nil, `{"id":%q,"modified":%q,"summary":"A flaw","database_specific":{"severity":%q},
			"affected":[{"package":{"ecosystem":"npm","name":%q},"ranges":[{"type":"SEMVER","events":[%s]}]}]}`,
			words[0], time.Now().UTC().Format(time.RFC3339), severity, words[1], events))
	}
	writeFile(filepath.Join(l.Dir, "all.zip"), string(feedtest.FullExport(t, records...)))
	command := exec.Command(l.Fscan, "db", "import", filepath.Join(l.Dir, "all.zip"))
	command.Env = append(feedtest.LoopbackEnv(t).List(), "FSCAN_DB="+l.db)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("importing advisories: %v\n%s", err, out)
	}
}
