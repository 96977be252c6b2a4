package manager

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// yarnStubs stands in for a mode that yarn 1 lacks: changing the lockfile without
// downloading all that it locks. While yarn runs, each registry entry points at a
// local archive that holds only a manifest made from the entry.
type yarnStubs struct {
	dir string
	// originals holds the lines that an entry had, by its archive's file name.
	originals map[string]string
}

// substitute returns the lockfile with its registry entries pointing at stubs.
func (s *yarnStubs) substitute(text []byte) ([]byte, error) {
	blocks := parseYarnLock(text)
	compressor := gzip.NewWriter(nil)
	for i, block := range blocks {
		address := addressLines(block.body)
		if !strings.HasPrefix(address, `  resolved "http`) || slices.ContainsFunc(block.descriptors, isNotFromRegistry) {
			continue
		}
		archive, err := packManifest(compressor, stubManifestOf(block, address))
		if err != nil {
			return nil, err
		}
		weak, strong := sha1.Sum(archive), sha512.Sum512(archive)
		name := fmt.Sprintf("%x.tgz", weak)
		if _, ok := s.originals[name]; !ok {
			if err := writeCreating(filepath.Join(s.dir, name), archive); err != nil {
				return nil, err
			}
			s.originals[name] = address
		}
		resolved := edit.QuoteJSON(fmt.Sprintf("file:%s/%s#%x", filepath.ToSlash(s.dir), name, weak))
		integrity := "sha512-" + base64.StdEncoding.EncodeToString(strong[:])
		blocks[i].body = strings.Replace(block.body, address, "  resolved "+resolved+"\n  integrity "+integrity+"\n", 1)
	}
	return formatYarnLock(blocks), nil
}

// restore undoes substitute on the lockfile that yarn wrote.
func (s *yarnStubs) restore(text []byte) ([]byte, error) {
	blocks := parseYarnLock(text)
	for i, block := range blocks {
		address := addressLines(block.body)
		file, _, _ := strings.Cut(address, "#")
		if original, ok := s.originals[file[strings.LastIndexByte(file, '/')+1:]]; ok {
			blocks[i].body = strings.Replace(block.body, address, original, 1)
		}
	}
	text = formatYarnLock(blocks)
	if bytes.Contains(text, []byte(filepath.Base(s.dir))) {
		return nil, errors.New("yarn wrote a lockfile that names fscan's temporary folder")
	}
	return text, nil
}

// addressLines returns an entry's resolved line, with the integrity line after it.
func addressLines(body string) string {
	var address string
	for line := range strings.Lines(body) {
		switch {
		case strings.HasPrefix(line, "  resolved "), address != "" && strings.HasPrefix(line, "  integrity "):
			address += line
		case address != "":
			return address
		}
	}
	return address
}

func isNotFromRegistry(descriptor string) bool {
	_, asked := spec.SplitName(descriptor)
	request := spec.Parse(asked)
	_, isRange := semver.ParseRange(request.Range)
	return !isRange && strings.ContainsAny(request.Range, ":/.")
}

type stubManifest struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Description keeps apart two entries that differ only in their address.
	Description string            `json:"description"`
	Regular     map[string]string `json:"dependencies"`
	Optional    map[string]string `json:"optionalDependencies"`
}

// stubManifestOf repeats the entry, since yarn rewrites it from the archive's manifest.
func stubManifestOf(block yarnBlock, address string) stubManifest {
	m := stubManifest{Description: address, Regular: map[string]string{}, Optional: map[string]string{}}
	name, request := spec.SplitName(block.descriptors[0])
	if m.Name = name; spec.Parse(request).IsAlias() {
		m.Name, _ = spec.SplitName(strings.TrimPrefix(request, "npm:"))
	}
	var section map[string]string
	for line := range strings.Lines(block.body) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		key, value = strings.Trim(key, `"`), strings.Trim(value, `"`)
		switch {
		case strings.HasPrefix(line, "    ") && section != nil:
			section[key] = value
		case key == "version":
			m.Version = value
		case key == "dependencies:":
			section = m.Regular
		case key == "optionalDependencies:":
			section = m.Optional
		case !strings.HasPrefix(line, "    "):
			section = nil
		}
	}
	return m
}

func packManifest(compressor *gzip.Writer, m stubManifest) ([]byte, error) {
	text, err := json.Marshal(m, json.Deterministic(true), lenient)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	compressor.Reset(&archive)
	w := tar.NewWriter(compressor)
	if err := w.WriteHeader(&tar.Header{Name: "package/package.json", Mode: 0o644, Size: int64(len(text))}); err != nil {
		return nil, err
	}
	_, err = w.Write(text)
	err = errors.Join(err, w.Close(), compressor.Close())
	return archive.Bytes(), err
}
