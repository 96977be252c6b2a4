package lockfile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/lockshape"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Doubt is a part of a lockfile of which fscan cannot tell what it installs.
type Doubt struct {
	Line    int
	Message string
	// Identity is equal for the same doubt in two commits. It is not for display.
	Identity string
	// Bundled is the name of a bundled copy of unknown version, if that is the doubt.
	Bundled string
}

func (c *comparison) doubt(line int, message string, identity ...string) {
	c.Doubts = append(c.Doubts, Doubt{Line: line, Message: message, Identity: fmt.Sprintf("%q", identity)})
}

// doubtStrays doubts all in a document that is not as its manager writes it.
func (c *comparison) doubtStrays(document doctree.Node) {
	if !c.isStrict() {
		return
	}
	for _, stray := range lockshape.Check(string(c.Format), document) {
		c.doubt(stray.Line, stray.Fault+", so the install may differ from what fscan read", stray.Fault, stray.Digest)
	}
}

// doubtBundled notes that a package ships a copy of another, whose version the file does not give.
func (c *comparison) doubtBundled(carrier int, name string, line int) {
	if c.isStrict() {
		needer := c.describeNeeder(carrier)
		c.doubt(line, fmt.Sprintf("%s bundles a copy of %.214s, of unknown version", needer, name), needer, name)
		c.Doubts[len(c.Doubts)-1].Bundled = name
	}
}

// doubtEntries doubts each entry that does not plainly say which package it installs.
func (c *comparison) doubtEntries() {
	archives := newArchives(c)
	for i := range c.Packages {
		p := &c.Packages[i]
		p.takeOtherLayout()
		switch {
		case p.Source == Git:
			c.doubtSource(p)
		case p.isCommittedArchive():
			archives.identify(p)
		case p.Source == Registry || p.Source == JSR:
			c.doubtLabel(p)
		case p.Download.Name == "" && (p.Source == Tarball || p.Download.Host != ""):
			c.doubtSource(p)
		}
		if c.Format == Yarn {
			c.doubtUnlinkedWorkspaces(p)
		}
	}
}

func (c *comparison) doubtLabel(p *Package) {
	label := fmt.Sprintf("%.300s", request(p.Name, p.Version))
	if !project.IsPackageName(p.Name) {
		c.doubt(p.Line, fmt.Sprintf("%.214q is not a package's name, so the entry may install another", request(p.Name, "")), p.Name, p.Version)
	}
	if c.Format == Yarn && p.Download.Address == "" {
		c.doubt(p.Line, label+" has no address, so Yarn would pass over its entry and take the latest version that fits", label)
	}
	if d := p.Download; d.Address != "" && d.Name == "" {
		// Under the same hash, the content is the same wherever it comes from.
		content := cmp.Or(p.Integrity, d.Address+d.origin)
		c.doubt(p.Line, fmt.Sprintf("%s is downloaded from %.200s, which does not name that package", label, d.Address), label, content)
	}
}

// doubtSource doubts a repository or a download. It stays the same doubt at another commit.
func (c *comparison) doubtSource(p *Package) {
	from := cmp.Or(p.Download.Address, "outside the registry")
	message := fmt.Sprintf("%.214s comes from %.200s, so no advisory can be matched with it", request(p.Name, ""), from)
	c.doubt(p.Line, message, p.Name, cmp.Or(p.Download.origin, before(from, "#")))
}

// doubtUnlinkedWorkspaces is for Yarn 1, which passes over a workspace that has no version.
func (c *comparison) doubtUnlinkedWorkspaces(p *Package) {
	for _, d := range p.Dependencies {
		to := &c.Packages[d.To]
		if to.Source != Workspace || spec.SourceOf(d.Spec) != spec.Registry {
			continue
		}
		if _, hasVersion := semver.ParseLoose(to.Version); !hasVersion {
			message := fmt.Sprintf("%s has no version, so Yarn would take %.214s from the registry", c.describeNeeder(d.To), d.Name)
			c.doubt(max(p.Line, 1), message, to.Dir, d.Name)
		}
	}
}

// doubtSettings compares the settings that a lockfile records with the project's. If one
// differs, or one that is always recorded is missing, pnpm resolves every request anew.
func (r *pnpmReader) doubtSettings(lock doctree.Node) {
	for _, key := range []string{"packageExtensionsChecksum", "pnpmfileChecksum"} {
		if checksum := recordedSettings(lock).Get(key); checksum.Exists() {
			r.doubt(checksum.Line(), "fscan cannot check "+key+", and if it is wrong pnpm would resolve anew", key, checksum.Text())
		}
	}
	settings := lock.Get("settings")
	if r.major != "9" || !settings.Exists() {
		return
	}
	for _, s := range []struct{ key, usual, ifMissing string }{
		{"autoInstallPeers", "true", "nothing"},
		{"excludeLinksFromLockfile", "false", "nothing"},
		{"injectWorkspacePackages", "false", "false"},
		{"dedupePeers", "false", "false"},
		{"peersSuffixMaxLength", "1000", "1000"},
	} {
		recorded, wanted := cmp.Or(settings.Get(s.key).Text(), s.ifMissing), cmp.Or(r.setting(s.key), s.usual)
		if recorded != wanted {
			const message = "the lockfile records %.40s for %s, where the project has %.40s, so pnpm would resolve anew"
			r.doubt(settings.Line(), fmt.Sprintf(message, recorded, s.key, wanted), s.key, recorded, wanted)
		}
	}
}

// takeOtherLayout accepts an address in a less common layout, if it names the entry's own package.
// GitHub Packages spells a scope as its owner does, whatever the package's name has.
func (p *Package) takeOtherLayout() {
	name, version := spec.SplitName(p.Download.otherLayout)
	if name != "" && strings.EqualFold(name, p.Name) && (p.Version == "" || semver.Same(version, p.Version)) {
		p.Download.Name, p.Download.Version = p.Name, version
	}
}
