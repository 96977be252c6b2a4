package review

import (
	"fmt"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/registry"
	"github.com/fscan-dev/fscan/lockfile"
)

// checkHash notes an entry whose hash is not the published one. Berry's are of its own
// archives, so no registry can speak to them.
func (c *comparison) checkHash(e entry, release registry.Release) {
	var published hashSet
	published.add(release.Hashes)
	if len(release.Hashes) > 0 && published.contradicts(e.Hashes) {
		c.mismatch(e, "has another hash than the one that the registry publishes")
	}
}

// checkContents notes what a published version brings that the lockfile does not show.
// Honest lockfiles leave things out too, so only a name with a malware report counts.
func (c *comparison) checkContents(e entry, release registry.Release, shrinkwrapped []registry.Locked) {
	check := func(verb, name string) {
		if c.Inquiry.HasMalware(name) {
			c.mismatch(e, fmt.Sprintf("%s %.214s, which the lockfile does not show and which has a malware report", verb, name))
		}
	}
	edges := map[string]lockfile.Dependency{}
	for _, d := range e.Dependencies {
		edges[d.Name] = d
	}
	for _, need := range release.Needs {
		edge, hasEdge := edges[need.Name]
		// npm lists each bundled copy, so an edge to another copy does not show it.
		leadsElsewhere := hasEdge && c.After.Format == lockfile.NPM && !c.After.Packages[edge.To].Bundled
		switch {
		case need.Bundled && (!hasEdge || leadsElsewhere):
			check("bundles", need.Target)
		case !hasEdge && len(c.entriesNamed(need.Target)) == 0:
			check("needs", need.Target)
		}
	}
	for _, locked := range shrinkwrapped {
		if !c.hasVersion(locked) {
			check("shrinkwraps", locked.Name)
		}
	}
}

func (c *comparison) entriesNamed(name string) []entry {
	if d := c.byName[name]; d != nil {
		return d.after
	}
	return nil
}

func (c *comparison) hasVersion(locked registry.Locked) bool {
	for _, e := range c.entriesNamed(locked.Name) {
		if e.version() == locked.Version {
			return true
		}
	}
	return false
}

func (c *comparison) mismatch(e entry, fault string) {
	c.problems = append(c.problems, facts.Notice{
		Code: facts.RegistryMismatch, Path: c.Path, Line: e.Line, Message: label(e.name(), e.version()) + " " + fault + "; " + lockAgain,
	})
}
