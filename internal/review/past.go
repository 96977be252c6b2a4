package review

import (
	"strings"

	"github.com/fscan-dev/fscan/lockfile"
)

// past is what the ref said of one package, indexed so that each new entry is
// compared in constant time however many copies there are.
type past struct {
	releases map[release]bool
	// contents holds what was known of each version.
	contents map[release]*content
	// origins holds the repositories and archives that it came from.
	origins map[string]bool
	// hashes is that of all versions together.
	hashes hashSet
	// These are set if any entry was published, gave an address, or had an install script.
	published, hadAddress, hadScript bool
}

// content is what the ref said of one version, over all its copies.
type content struct {
	hashes hashSet
	needs  map[string]bool
}

// contradicts reports whether e has another hash. old is nil for a version that the ref lacked.
func (old *content) contradicts(e entry) bool { return old != nil && old.hashes.contradicts(e.Hashes) }

func (c *comparison) pastOf(entries []entry) *past {
	p := &past{releases: map[release]bool{}, contents: map[release]*content{}, origins: map[string]bool{}}
	for _, e := range entries {
		p.releases[c.releaseOf(e)] = true
		p.published = p.published || e.isPublished()
		p.hadAddress = p.hadAddress || e.Download.Host != ""
		p.hadScript = p.hadScript || e.InstallScript
		if e.isExternal() {
			p.origins[c.originOf(e)] = true
		}
		if e.isPacked() {
			continue // It has no hash of its own, and its needs may be packed away.
		}
		key := c.contentKey(e)
		if p.contents[key] == nil {
			p.contents[key] = &content{needs: map[string]bool{}}
		}
		for _, d := range e.Dependencies {
			p.contents[key].needs[e.target(d)] = true
		}
		p.contents[key].hashes.add(e.Hashes)
		p.hashes.add(e.Hashes)
	}
	return p
}

// contentKey is equal for entries that must have the same content. A published
// version does, whether it is asked for by name or by address.
func (c *comparison) contentKey(e entry) release {
	if e.isPublished() {
		return publishedAs(e.version())
	}
	return c.releaseOf(e)
}

func publishedAs(version string) release { return release{version: version, source: lockfile.Registry} }

// originOf returns an external entry's repository, without the commit, or its archive.
func (c *comparison) originOf(e entry) string {
	if !c.sameFormat {
		return ""
	}
	origin, _, _ := strings.Cut(e.Download.Address, "#")
	return origin
}
