package review

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
)

// flagOrder is the order of a change's flags.
var flagOrder = []facts.ChangeFlag{
	facts.Fresh, facts.InstallScript, facts.ProvenanceLost, facts.Unpublished,
	facts.NewSource, facts.NewHost, facts.HashWeakened, facts.GainedDependency, facts.Downgrade,
}

// inspect returns the flags of one entry, and notes its problems.
func (c *comparison) inspect(d *difference, e entry, past *past) (flags []facts.ChangeFlag) {
	old := past.contents[c.contentKey(e)]
	if c.hasNewScript(e, old, past) {
		flags = append(flags, facts.InstallScript)
	}
	if e.isPacked() {
		return flags
	}
	if e.isExternal() && (!past.origins[c.originOf(e)] || isRepacked(e, old)) {
		flags, d.host = append(flags, facts.NewSource), e.Download.Host
	}
	if c.isWeakened(e, old, past) {
		flags = append(flags, facts.HashWeakened)
	}
	if gained := c.gainedBy(e, old); len(gained) > 0 {
		flags, d.gained = append(flags, facts.GainedDependency), append(d.gained, gained...)
	}
	if old == nil && c.isDowngrade(d, e) {
		flags = append(flags, facts.Downgrade)
	}

	switch host := c.unknownHost(e, old); {
	case c.hasOtherContent(e, old, past):
		c.problems = append(c.problems, hashChanged(c.Path, e))
	case host == "":
	case past.published && !c.mayBeAPlainMove(e, old, past):
		c.problems = append(c.problems, hostChanged(c.Path, e, host))
	default:
		flags, d.host = append(flags, facts.NewHost), host
	}
	return flags
}

// hasNewScript reports whether e has an install script where the package had none.
// Formats disagree about one version, since some count a binding.gyp as a script.
func (c *comparison) hasNewScript(e entry, old *content, past *past) bool {
	return c.comparesScripts && e.InstallScript && !past.hadScript && (old == nil || c.sameFormat)
}

// mayBeAPlainMove reports whether ordinary work could put e on an unknown host with no
// hash to prove it, which then gets a flag and is no problem.
func (c *comparison) mayBeAPlainMove(e entry, old *content, past *past) bool {
	// The new package manager writes down the host that the old one kept to itself.
	firstWrittenDown := !c.sameManager && !past.hadAddress
	return firstWrittenDown && !c.isWeakened(e, old, past)
}

// hasOtherContent reports whether e has another hash although its name and version, or
// its address, promise one content. Git checkouts promise none: each machine packs its own.
func (c *comparison) hasOtherContent(e entry, old *content, past *past) bool {
	switch isDownload := e.Source == lockfile.Tarball && e.Download.Host != ""; {
	case e.isPublished(), e.Source == lockfile.JSR, isDownload && c.sameFormat && old != nil:
		return old.contradicts(e)
	case isDownload && !e.direct && len(past.origins) == 0:
		// A manifest may ask for a fork that kept its version, in plain sight. Here only the lockfile does.
		return past.contents[publishedAs(e.Version)].contradicts(e)
	}
	return false
}

// isRepacked reports whether e is an archive in the repository whose content has changed.
func isRepacked(e entry, old *content) bool {
	return e.Source == lockfile.Tarball && e.Download.Host == "" && old.contradicts(e)
}

// isWeakened compares a version with itself. A new version may come from a registry
// with weaker hashes, so it counts only if it has none at all.
func (c *comparison) isWeakened(e entry, old *content, past *past) bool {
	switch {
	case !e.isPublished():
		return false
	case old != nil:
		return c.weakens(&old.hashes, e.Hashes)
	}
	return past.published && len(e.Hashes) == 0 && c.weakens(&past.hashes, nil)
}

// gainedBy names what a published version needs that it did not need before.
// Package managers differ in what they list, so each is compared only with itself.
func (c *comparison) gainedBy(e entry, old *content) (gained []string) {
	if old == nil || !e.isPublished() || !c.sameManager {
		return nil
	}
	for _, d := range e.Dependencies {
		// A peer is an edge only while something else brings it in.
		if name := e.target(d); d.Kind != lockfile.Peer && !old.needs[name] {
			gained = append(gained, strings.Clone(name))
		}
	}
	return gained
}
