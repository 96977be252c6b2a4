package review

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/registry"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// provenanceAge is how long a release's lack of an attestation is news.
const provenanceAge = 30 * 24 * time.Hour

// Inquiry holds the versions that are new to one lockfile against their registry's word.
type Inquiry struct {
	// MayAsk and Ask are those of a registry.Router.
	MayAsk func(name, host string) bool
	Ask    func([]registry.Question) []registry.Answer
	// HasMalware reports whether any version of a package has a malware report.
	HasMalware func(name string) bool
	Now        time.Time
	MinAge     time.Duration
	// Cleared are the findings that the change clears. Their fixes need not wait for MinAge.
	Cleared []facts.Finding

	// NotVerified is set by Compare: the new versions that no registry has vouched for.
	NotVerified int
}

// subject is a package that the registry is asked about, with its entries of new versions.
type subject struct {
	*difference
	entries []entry
}

// askRegistry adds the registry's flags to the differences, and notes its problems.
func (c *comparison) askRegistry(differences []*difference) {
	if c.Inquiry == nil {
		return
	}
	var subjects []subject
	var questions []registry.Question
	for _, d := range differences {
		old := publishedVersions(d.before)
		entries := slices.DeleteFunc(slices.Clone(d.added), func(e entry) bool {
			_, wasThere := slices.BinarySearch(old, e.version())
			return wasThere || !e.isFromRegistry()
		})
		count := len(publishedVersions(entries))
		entries = slices.DeleteFunc(entries, func(e entry) bool { return !c.mayAsk(e) })
		asked := publishedVersions(entries)
		c.Inquiry.NotVerified += count - len(asked)
		if len(asked) > 0 {
			subjects = append(subjects, subject{d, entries})
			questions = append(questions, registry.Question{
				Name: d.name, New: asked, Old: old, Recent: c.Inquiry.Now.Add(-max(c.Inquiry.MinAge, provenanceAge)),
				WantsShrinkwraps: c.After.Format == lockfile.NPM, // No other manager obeys them.
			})
		}
	}
	if len(questions) == 0 {
		return
	}
	failures := map[string]*failure{}
	for i, answer := range c.Inquiry.Ask(questions) {
		for _, version := range questions[i].New {
			if _, isKnown := answer.Releases[version]; !isKnown {
				c.Inquiry.NotVerified++
			}
		}
		if answer.Err == nil {
			c.weigh(subjects[i], answer)
			continue
		}
		if failures[answer.Host] == nil {
			failures[answer.Host] = &failure{cause: answer.Err, line: subjects[i].entries[0].Line}
		}
		failures[answer.Host].packages++
	}
	for _, host := range slices.Sorted(maps.Keys(failures)) {
		c.problems = append(c.problems, failures[host].problem(c.Path))
	}
}

// isFromRegistry reports whether e is a version that is downloaded by itself from some registry.
func (e entry) isFromRegistry() bool {
	return (e.isPublished() || e.Source == lockfile.JSR) && !e.isPacked() && e.version() != ""
}

// publishedVersions lists the distinct versions that come from a registry, sorted as text.
func publishedVersions(entries []entry) []string {
	var versions []string
	for _, e := range entries {
		if e.isFromRegistry() {
			versions = append(versions, e.version())
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

func (c *comparison) mayAsk(e entry) bool {
	hasOtherRegistry := e.Source == lockfile.JSR || (e.NamedRegistry != "" && e.NamedRegistry != "npmjs")
	return !hasOtherRegistry && c.Inquiry.MayAsk(e.name(), e.host())
}

// weigh holds a package's new entries against what its registry said.
func (c *comparison) weigh(s subject, answer registry.Answer) {
	hadScript := slices.ContainsFunc(s.before, func(old entry) bool {
		return old.InstallScript || answer.Releases[old.version()].InstallScript
	})
	dropped := slices.SortedFunc(slices.Values(publishedVersions(s.dropped)), semver.Order)
	for _, e := range s.entries {
		flag := func(flag facts.ChangeFlag) {
			if len(s.flags) == 0 {
				s.flaggedLine = e.Line
			}
			s.flags = append(s.flags, flag)
		}
		release, isKnown := answer.Releases[e.version()]
		if !isKnown {
			flag(facts.Unpublished)
			continue
		}
		if release.InstallScript && !hadScript {
			flag(facts.InstallScript)
		}
		if c.isYoungerThan(release, c.Inquiry.MinAge) && !c.isFix(e) {
			flag(facts.Fresh)
		}
		if c.isYoungerThan(release, provenanceAge) && !release.Attested && answer.Releases[replacedBy(e, dropped)].Attested {
			flag(facts.ProvenanceLost)
		}
		if release.Published.After(s.published) {
			s.published = release.Published
		}
		c.checkHash(e, release)
		c.checkContents(e, release, answer.Shrinkwraps[e.version()])
	}
}

func (c *comparison) isYoungerThan(release registry.Release, age time.Duration) bool {
	return age > 0 && !release.Published.IsZero() && c.Inquiry.Now.Sub(release.Published) < age
}

// isFix holds only for the very version that an advisory names. A hijack of a later one clears the finding too.
func (c *comparison) isFix(e entry) bool {
	return slices.ContainsFunc(c.Inquiry.Cleared, func(f facts.Finding) bool {
		return f.Package.Name == e.name() && semver.Same(f.FixedIn, e.version())
	})
}

// replacedBy returns the nearest of the sorted versions below e's, or else above it.
func replacedBy(e entry, dropped []string) string {
	if len(dropped) == 0 {
		return ""
	}
	above, _ := slices.BinarySearchFunc(dropped, e.version(), semver.Order)
	return dropped[max(above-1, 0)]
}

// failure is one registry's, over all the packages that it left unanswered.
type failure struct {
	cause          error
	line, packages int
}

func (f *failure) problem(file string) facts.Notice {
	return facts.Notice{Code: facts.RegistryFailed, Path: file, Line: f.line, Message: fmt.Sprintf(
		"the registry did not answer for %d of the changed packages: %.400v; try again, check your own .npmrc and FSCAN_REGISTRY_URL, "+
			"or do without it by --offline", f.packages, f.cause)}
}
