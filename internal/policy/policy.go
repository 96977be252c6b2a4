// Package policy reads a project's configuration, ignores and VEX statements,
// and decides which findings block.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/usage"
)

// FileName is the configuration file that a scanned folder may hold.
const FileName = ".fscan.yaml"

// Levels returns the values of fail-on, from the strictest to the most lenient.
func Levels() []string { return []string{"low", "medium", "high", "critical", "none"} }

// The values of review: whether a flagged change blocks.
const (
	ReviewWarn  = "warn"
	ReviewBlock = "block"
)

// Settings are the choices that both a flag and the file can make. A zero field
// leaves the choice open.
type Settings struct {
	FailOn                        string
	OmitDev                       *bool
	IgnoreUnfixed, IgnoreNotInUse *bool
	IgnoreTools                   *bool
	Review                        string
	Exclude                       []string
}

// Policy is the rules for one folder or lockfile. The zero value is the default.
type Policy struct {
	settings   Settings
	ignores    []ignoreList
	vex        vex
	registries []string
	minAge     minAge
	grace      grace
	// usageRules is nil unless the project has files of its own rules.
	usageRules *usage.Rules
	usageFiles []namedFile
}

// namedFile is one that a policy names, as it was read.
type namedFile struct {
	Path string
	Text []byte
}

// ReadFile returns a file of the project, by the path that messages call it.
type ReadFile func(path string) ([]byte, error)

// Overridden returns p with the choices that flags make in place of its own.
func (p Policy) Overridden(flags Settings) Policy {
	p.settings.FailOn = cmp.Or(flags.FailOn, p.settings.FailOn)
	p.settings.OmitDev = cmp.Or(flags.OmitDev, p.settings.OmitDev)
	p.settings.IgnoreUnfixed = cmp.Or(flags.IgnoreUnfixed, p.settings.IgnoreUnfixed)
	p.settings.IgnoreNotInUse = cmp.Or(flags.IgnoreNotInUse, p.settings.IgnoreNotInUse)
	p.settings.IgnoreTools = cmp.Or(flags.IgnoreTools, p.settings.IgnoreTools)
	p.settings.Review = cmp.Or(flags.Review, p.settings.Review)
	if flags.Exclude != nil {
		p.settings.Exclude = flags.Exclude
	}
	return p
}

// WithIgnoresOf returns p with the ignores of other as well.
func (p Policy) WithIgnoresOf(other Policy) Policy {
	p.ignores = slices.Concat(p.ignores, other.ignores)
	return p
}

// Exclude returns the globs that discovery skips.
func (p Policy) Exclude() []string { return p.settings.Exclude }

// Registries returns the hosts, or their addresses, that packages may come from.
func (p Policy) Registries() []string { return p.registries }

// UsageRules returns the built-in rules, with the project's own.
func (p Policy) UsageRules() *usage.Rules { return cmp.Or(p.usageRules, usage.BuiltinRules()) }

// Summary returns the settings in force.
func (p Policy) Summary() facts.Policy {
	isSet := func(choice *bool) bool { return choice != nil && *choice }
	summary := facts.Policy{
		FailOn: cmp.Or(p.settings.FailOn, "low"), OmitDev: isSet(p.settings.OmitDev),
		IgnoreUnfixed: isSet(p.settings.IgnoreUnfixed), IgnoreNotInUse: isSet(p.settings.IgnoreNotInUse),
		IgnoreTools: isSet(p.settings.IgnoreTools), Grace: p.grace.summary(),
	}
	if p.settings.Review == ReviewBlock {
		summary.Review = ReviewBlock
	}
	return summary
}

// Omits reports whether f is left out. Malware never is: it runs on developers'
// machines too.
func (p Policy) Omits(f *facts.Finding) bool {
	return p.Summary().OmitDev && f.Package.Scope == "dev" && !f.Advisory.Malware
}

// Blocks reports whether f, which no ignore covers, fails the scan once any grace is over.
func (p Policy) Blocks(f *facts.Finding) bool {
	settings := p.Summary()
	switch {
	case settings.FailOn == "none":
		return false
	case f.Advisory.Malware:
		return true
	case f.Existing, f.Traded, settings.IgnoreUnfixed && !facts.HasFix(*f):
		return false
	case p.ExcusesByUsage(f):
		return false
	}
	return severity.Reaches(f.Advisory.Severity, settings.FailOn)
}

// HeedsUsage reports whether usage evidence can keep a finding from blocking.
func (p Policy) HeedsUsage() bool { return p.Summary().IgnoreNotInUse || p.Summary().IgnoreTools }

// ExcusesByUsage reports whether it does so for f.
func (p Policy) ExcusesByUsage(f *facts.Finding) bool {
	settings := p.Summary()
	return (settings.IgnoreNotInUse && f.UsageStatus() == facts.NotInUse) || (settings.IgnoreTools && facts.OnlyToolsLoad(*f))
}

// Changes says, a line each, what would differ if next replaced p.
func (p Policy) Changes(next Policy) []string {
	var changes []string
	before, after := p.Summary(), next.Summary()
	if before.FailOn != after.FailOn {
		changes = append(changes, fmt.Sprintf("changes fail-on from %s to %s", before.FailOn, after.FailOn))
	}
	old, current := p.rules(), next.rules()
	wasThere, isThere := lists.Set(old), lists.Set(current)
	for _, rule := range current {
		if !wasThere[rule] {
			changes = append(changes, "adds "+rule)
		}
	}
	for _, rule := range old {
		if !isThere[rule] {
			changes = append(changes, "removes "+rule)
		}
	}
	return changes
}

func (p Policy) rules() []string {
	var rules []string
	if p.Summary().OmitDev {
		rules = append(rules, "omit: dev")
	}
	if p.Summary().IgnoreUnfixed {
		rules = append(rules, "ignore-unfixed")
	}
	if p.Summary().IgnoreNotInUse {
		rules = append(rules, "ignore-not-in-use")
	}
	if p.Summary().IgnoreTools {
		rules = append(rules, "ignore-tools")
	}
	if p.Summary().Review != "" {
		rules = append(rules, "review: block")
	}
	if p.minAge.text != "" {
		rules = append(rules, "min-age: "+p.minAge.text)
	}
	rules = append(rules, p.grace.rules()...)
	for _, host := range p.registries {
		rules = append(rules, "the registry "+plaintext.WithoutSecrets(host))
	}
	for _, file := range p.usageFiles {
		checksum := crc32.ChecksumIEEE(textfile.LineFeeds(file.Text))
		rules = append(rules, fmt.Sprintf("the usage rules of %s (checksum %08x)", file.Path, checksum))
	}
	for _, glob := range p.settings.Exclude {
		rules = append(rules, "exclude "+glob)
	}
	for _, i := range p.allIgnores() {
		rule := "an ignore of " + i.String() + ": " + i.reason
		if i.justification != "" {
			rule += " (" + i.justification + ")"
		}
		if i.owner != "" {
			rule += " (owner " + i.owner + ")"
		}
		rules = append(rules, rule)
	}
	for _, s := range p.vex.statements {
		rules = append(rules, "a VEX statement that "+s.String())
	}
	return rules
}

// fileError is bad input in one of the policy's files.
func fileError(path string, line int, message string) error {
	return errors.New(facts.Notice{Path: path, Line: line, Message: message}.String())
}
