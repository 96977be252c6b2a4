// Package inventory reads any list of packages into a graph: a lockfile, an SBOM,
// an installed tree, or the name of one package.
package inventory

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// Read is [lockfile.Read] for a file that may also be a CycloneDX or SPDX SBOM in JSON.
func Read(fsys fs.FS, name string) (*lockfile.Graph, error) { return read(fsys, name, false) }

// ReadStrictly is the same for [lockfile.ReadStrictly].
func ReadStrictly(fsys fs.FS, name string) (*lockfile.Graph, error) { return read(fsys, name, true) }

func read(fsys fs.FS, name string, strict bool) (*lockfile.Graph, error) {
	data, err := textfile.Read(fsys, name)
	if err != nil {
		return nil, nameUnsupported(fsys, name, nil, lockfile.FileError(name, err))
	}
	g, err := readSBOM(name, data)
	if errors.Is(err, errNoSBOM) {
		g, err = lockfile.Parse(fsys, name, data, strict)
	}
	if err != nil {
		return nil, nameUnsupported(fsys, name, data, err)
	}
	return g, nil
}

// Parse is [Read] for a lockfile or SBOM that has no folder, such as standard
// input. The name is for the graph's Path and for errors.
func Parse(name string, r io.Reader) (*lockfile.Graph, error) {
	data, err := io.ReadAll(io.LimitReader(r, textfile.MaxSize+1))
	if err != nil {
		return nil, &lockfile.Error{Path: name, Message: textfile.Cause(err).Error(), Cause: err}
	}
	if len(data) == 0 {
		return nil, &lockfile.Error{Path: name, Message: "the input is empty; check the command that was to write a lockfile or an SBOM"}
	}
	// The base name may hint at the format, and must be one that a file system takes.
	base := path.Base(path.Join("/-", name))
	if base == "/" {
		base = "-"
	}
	g, err := Read(fstest.MapFS{base: {Data: data}}, base)
	if refusal, ok := errors.AsType[*lockfile.Error](err); ok {
		refusal.Path = name
	}
	if err != nil {
		return nil, err
	}
	g.Path = name
	for i := range g.Gaps {
		g.Gaps[i].Path = name
	}
	return g, nil
}

// ForPackage returns the graph of the one package that "name@1.2.3" or a package
// URL names. It returns nil and no error for text that is neither, such as a path.
func ForPackage(text string) (*lockfile.Graph, error) {
	refuse := func(format string, args ...any) (*lockfile.Graph, error) {
		return nil, &lockfile.Error{Path: text, Message: fmt.Sprintf(format, args...)}
	}
	name, version := spec.SplitName(text)
	if strings.HasPrefix(strings.ToLower(text), "pkg:") {
		var err error
		if name, version, err = purl.Parse(text); errors.Is(err, purl.ErrOtherEcosystem) {
			return refuse("fscan checks only npm packages, whose URLs start with pkg:npm/")
		} else if err != nil || !project.IsPackageName(name) {
			return refuse("this package URL cannot be read; write it as pkg:npm/NAME@VERSION")
		}
	} else if version == "" || !project.IsPackageName(name) || strings.ContainsAny(version, `/\`) {
		return nil, nil //nolint:nilnil // Such text is no fault: it is left for the caller to take as a path.
	}
	version = strings.TrimLeft(version, "=v")
	if _, isExact := semver.Parse(version); !isExact {
		return refuse("no such path exists, and as a package it needs an exact version, such as %[1]s@1.2.3; "+
			"`npm view %[1]s versions` lists them", name)
	}
	g := &lockfile.Graph{Path: text, Format: lockfile.OnePackage}
	root := g.AddRoot(".", name, "", 0)
	only := g.Add(lockfile.Package{Name: name, Version: version, Source: lockfile.Registry})
	g.Link(root, lockfile.Dependency{Name: name, Spec: version, To: only})
	g.Finish()
	return g, nil
}
