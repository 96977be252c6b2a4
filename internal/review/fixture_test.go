package review

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
)

const npmHost = "registry.npmjs.org"

// sha512Of and sha1Of return the integrity of an archive that is known by a word.
func sha512Of(content string) string {
	sum := sha512.Sum512([]byte(content))
	return "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
}

func sha1Of(content string) string {
	sum := sha1.Sum([]byte(content))
	return "sha1-" + base64.StdEncoding.EncodeToString(sum[:])
}

// pkg is one entry of a lockfile. Its address and hash default to the public registry's.
type pkg struct {
	// id is name@version, and as is the folder or alias that it has, if not its name.
	id, as        string
	address, hash string
	// spec is how its dependents ask for it, if not by its version.
	spec string
	// needs holds names, each with a request after a blank if that is not "*".
	needs           []string
	nested, script  bool
	noHash, bundled bool
}

func (p pkg) split() (name, version string) {
	at := strings.LastIndexByte(p.id, '@')
	return p.id[:at], p.id[at+1:]
}

func (p pkg) key() string {
	name, _ := p.split()
	return cmp.Or(p.as, name)
}

func (p pkg) resolved() string {
	if p.bundled {
		return p.address
	}
	name, version := p.split()
	return cmp.Or(p.address, fmt.Sprintf("https://%s/%s/-/%s-%s.tgz", npmHost, name, path.Base(name), version))
}

func (p pkg) integrity() string {
	if p.noHash {
		return ""
	}
	return cmp.Or(p.hash, sha512Of(p.id))
}

func (p pkg) request() string {
	_, version := p.split()
	if p.as != "" && !strings.Contains(p.as, "node_modules") {
		return cmp.Or(p.spec, "npm:"+p.id)
	}
	return cmp.Or(p.spec, version)
}

// npmLock writes a package-lock.json. Every package that is not nested is direct.
func npmLock(packages ...pkg) fstest.MapFS {
	var direct, entries []string
	for _, p := range packages {
		name, version := p.split()
		if !p.nested {
			direct = append(direct, fmt.Sprintf("%q: %q", p.key(), p.request()))
		}
		var needs []string
		for _, need := range p.needs {
			name, spec, _ := strings.Cut(need, " ")
			needs = append(needs, fmt.Sprintf("%q: %q", name, cmp.Or(spec, "*")))
		}
		entries = append(entries, fmt.Sprintf(
			`"node_modules/%s": {"name": %q, "version": %q, "resolved": %q, "integrity": %q, `+
				`"hasInstallScript": %t, "inBundle": %t, "dependencies": {%s}}`,
			p.key(), name, version, p.resolved(), p.integrity(), p.script, p.bundled, strings.Join(needs, ", ")))
	}
	manifest := fmt.Sprintf(`{"name": "app", "dependencies": {%s}}`, strings.Join(direct, ", "))
	entries = slices.Insert(entries, 0, `"": `+manifest)
	return files("package.json", manifest, "package-lock.json",
		"{\"lockfileVersion\": 3, \"packages\": {\n"+strings.Join(entries, ",\n")+"\n}}\n")
}

// berryLock writes a yarn.lock of direct dependencies, whose checksums are those of cacheKey.
func berryLock(cacheKey string, packages ...pkg) fstest.MapFS {
	text := fmt.Sprintf("__metadata:\n  version: 8\n  cacheKey: %s\n\n", cacheKey)
	root := "\"app@workspace:.\":\n  version: 0.0.0-use.local\n  resolution: \"app@workspace:.\"\n  dependencies:\n"
	for _, p := range packages {
		name, version := p.split()
		root += fmt.Sprintf("    %q: \"npm:%s\"\n", name, version)
		text += fmt.Sprintf("\"%s@npm:%s\":\n  version: %[2]s\n  resolution: \"%[1]s@npm:%[2]s\"\n", name, version)
		if !p.noHash {
			text += fmt.Sprintf("  checksum: %s/%x\n", cacheKey, sha512.Sum512([]byte(cacheKey+p.integrity())))
		}
		text += "\n"
	}
	return files("yarn.lock", text+root)
}

// files takes names and contents in turn.
func files(pairs ...string) fstest.MapFS { return with(fstest.MapFS{}, pairs...) }

func with(fsys fstest.MapFS, pairs ...string) fstest.MapFS {
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func read(t testing.TB, fsys fstest.MapFS) *lockfile.Graph {
	t.Helper()
	name := "package-lock.json"
	if fsys[name] == nil {
		name = "yarn.lock"
	}
	g, err := lockfile.ReadStrictly(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// reviewOf does what a scan with --since does.
func reviewOf(t testing.TB, before, after fstest.MapFS) ([]facts.Change, []facts.Notice) {
	t.Helper()
	hosts, g := Hosts{}, read(t, after)
	hosts.AddSettings(before, ".")
	changes, problems := Compare(Input{
		Before: []*lockfile.Graph{read(t, before)}, After: g, Path: g.Path,
		KnownHosts: func() Hosts { return hosts },
	})
	return changes, append(Mismatches(g, g.Path), problems...)
}

// alarms lists a review's problems and flags, as "content-changed" and "a:new-host".
func alarms(changes []facts.Change, problems []facts.Notice) string {
	var words []string
	for _, p := range problems {
		words = append(words, string(p.Code))
	}
	for _, c := range changes {
		for _, flag := range c.Flags {
			words = append(words, c.Name+":"+string(flag))
		}
	}
	return strings.Join(words, " ")
}
