package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// The reasons to leave out a component that has no Source to give as one.
const (
	isTheProject account.Reason = "project"
	isPlainFile  account.Reason = "not-a-package"
)

// component is one item of an SBOM.
type component struct {
	ref, name, version, purl string
	line                     int
	// kind is CycloneDX's type or SPDX's purpose, such as "library", in CycloneDX's spelling.
	kind string
	// address is where the package is said to come from, and folder where it lies.
	address, folder string
	// source is set if the SBOM says outright that the package is not from a registry.
	source lockfile.Source
	// scope is empty if the SBOM does not say.
	scope lockfile.Scope
	// markedNPM is set if a property ties the component to npm.
	markedNPM bool
}

// release is one reading of which package a component or a folder is.
type release struct{ name, version string }

// doubts counts the components that have one kind of problem.
type doubts struct {
	count int
	first component
}

// setProject takes the component that the SBOM is about as the root, which is not matched.
func (r *sbomReader) setProject(c component) {
	root := &r.Packages[r.root]
	root.Name, root.Version, root.Line = c.name, c.version, c.line
	if name, version, err := purl.Parse(c.purl); err == nil {
		root.Name, root.Version = name, cmp.Or(version, c.version)
	}
	if r.root == 0 && purl.IsProduct(c.purl) {
		r.Product = c.purl
	}
	r.byRef[c.ref] = r.root
	r.Account.LeaveOut(isTheProject)
}

func (r *sbomReader) addComponent(c component) {
	if c.kind == "file" && c.purl == "" {
		r.Account.LeaveOut(isPlainFile)
		return
	}
	if purl.IsProduct(c.purl) {
		c.source = lockfile.Workspace
	}
	releases, doubt := r.identify(c)
	p := lockfile.Package{Name: c.name, Version: c.version, Source: cmp.Or(c.source, lockfile.Other), Scope: c.scope, Line: c.line}
	if len(releases) > 0 {
		p = r.packageOf(c, releases[0])
	}
	index := r.Add(p)
	if p.Source == lockfile.Workspace {
		r.Packages[index].Dir = folderNamedAfter(p.Name)
		r.Roots = append(r.Roots, index)
	}
	if _, isTaken := r.byRef[c.ref]; !isTaken && c.ref != "" {
		r.byRef[c.ref] = index
	}
	if len(releases) > 1 {
		if other := r.packageOf(c, releases[1]); other.Source == lockfile.Registry {
			r.Add(other)
		}
	}
	if doubt == nil || c.source != "" {
		r.listed = append(r.listed, index)
	} else if doubt.count++; doubt.count == 1 {
		doubt.first = c
	}
}

// identify returns the npm packages that a component may be, or else the problem that
// it counts towards. It returns neither for what is plainly something else.
func (r *sbomReader) identify(c component) ([]release, *doubts) {
	var stated, located release
	stated.name, stated.version = purl.Normalize(c.name, c.version)
	isName := project.IsPackageName(stated.name)
	var err error
	located.name, located.version, err = purl.Parse(c.purl)
	isOtherEcosystem := errors.Is(err, purl.ErrOtherEcosystem)
	switch {
	case err == nil && project.IsPackageName(located.name):
		return r.readings(c, located, stated), nil
	case isOtherEcosystem && !purl.HasUnknownType(c.purl) && !purl.IsGeneric(c.purl):
		return nil, nil
	case c.purl != "" && !isOtherEcosystem:
		return nil, &r.unreadable
	case r.isFromNPM(c) && isName:
		return []release{stated}, nil
	case r.isFromNPM(c):
		return nil, &r.unreadable
	case isOtherEcosystem:
		// An ecosystem that nobody knows may be npm, misspelt.
		if _, isVersion := semver.Parse(c.version); isVersion && purl.HasUnknownType(c.purl) && project.IsPackageName(c.name) {
			return nil, &r.unidentified
		}
	case c.mayBePackage() && (isName || c.name == ""):
		return nil, &r.unidentified
	}
	return nil, nil
}

// readings returns what the package URL says, and what the name and version say if that differs.
// Either may be the wrong one, so both are checked.
func (r *sbomReader) readings(c component, located, stated release) []release {
	located.version = cmp.Or(located.version, stated.version)
	// npm puts an alias in the name, and the real package in the id.
	isAlias := r.byNPM && c.ref == located.name+"@"+located.version
	if isAlias || stated.name == path.Base(located.name) || !project.IsPackageName(stated.name) {
		stated.name = located.name
	}
	if _, isVersion := semver.Parse(stated.version); !isVersion {
		stated.version = located.version
	}
	switch {
	case stated == located:
		return []release{located}
	case strings.ToLower(stated.name) == located.name && stated.version == located.version:
		// Some libraries write every package URL in lower case, so the name is the likelier.
		return []release{stated, located}
	}
	return []release{located, stated}
}

// isFromNPM reports whether something other than a package URL says so.
func (r *sbomReader) isFromNPM(c component) bool {
	return r.byManager || c.markedNPM || strings.HasPrefix(c.name, "npm:") || strings.HasPrefix(c.name, "@") ||
		strings.HasSuffix(c.folder, modulesFolder+"/"+c.name) || spec.Downloads(c.address, c.name)
}

// mayBePackage is false for the kinds of component that npm does not serve.
func (c component) mayBePackage() bool {
	switch c.kind {
	case "operating-system", "container", "platform", "device", "device-driver", "firmware",
		"machine-learning-model", "data", "cryptographic-asset":
		return false
	case "application", "source", "archive", "install", "other":
		// With no version, it is a heading for the components of one lockfile or folder.
		return c.version != ""
	}
	return true
}

// packageOf finds the components that have an npm name and do not come from a registry.
func (r *sbomReader) packageOf(c component, as release) lockfile.Package {
	p := lockfile.Package{Name: as.name, Version: as.version, Source: lockfile.Registry, Scope: c.scope, Line: c.line}
	switch {
	case p.Version == "0.0.0-use.local": // Berry's version of a workspace, as Syft passes it on
		p.Source, p.Version = lockfile.Workspace, ""
	case p.Version == "UNKNOWN": // Syft's
		p.Version = ""
	case strings.Contains(p.Version, ":") && !unicode.IsDigit(rune(p.Version[0])): // pnpm's "file:../local"
		if source := lockfile.Source(spec.SourceOf(p.Version)); source != lockfile.Registry {
			p.Download = lockfile.ParseDownload(p.Version)
			p.Source, p.Version = source, ""
		}
	case r.byManager && strings.Contains(c.address, ":"):
		p.Download = lockfile.ParseDownload(c.address)
		// A web address may be a private registry's.
		if source := lockfile.Source(spec.SourceOf(c.address)); source == lockfile.Git || strings.HasPrefix(c.address, "file:") {
			p.Source = source
		}
	}
	p.Source = cmp.Or(c.source, p.Source)
	return p
}

// isOwnFolder reports whether npm's path for a package is that of a workspace or a linked folder.
func isOwnFolder(dir string) bool { return dir != "" && !strings.Contains(dir, modulesFolder) }

// closeAccount settles the components that became packages, and reports those that could not.
func (r *sbomReader) closeAccount() {
	for _, index := range r.listed {
		if source := r.Packages[index].Source; source == lockfile.Registry {
			r.Account.Checked++
		} else {
			r.Account.LeaveOut(account.Reason(source))
		}
	}
	r.report(r.unreadable, "whose name or package URL cannot be read", "correct it, or "+exportSBOM)
	r.report(r.unidentified, "that may be from npm",
		"give each a package URL that names its ecosystem, as pkg:npm/NAME@VERSION and pkg:generic/NAME do")
}

func (r *sbomReader) report(d doubts, which, remedy string) {
	if d.count == 0 {
		return
	}
	r.Account.Problems += d.count
	example := plaintext.Request(cmp.Or(d.first.name, "one with no name"), d.first.version)
	r.Gaps = append(r.Gaps, lockfile.Gap{Path: r.Path, Line: d.first.line, Message: fmt.Sprintf(
		"%s %s went unchecked, such as %.200s; %s", plaintext.Count(d.count, "component"), which, example, remedy)})
}
