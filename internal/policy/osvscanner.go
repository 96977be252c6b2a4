package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// OSVScannerFile is osv-scanner's configuration. As there, it applies only to the
// lockfiles in its own folder.
const OSVScannerFile = "osv-scanner.toml"

const osvScannerReason = "ignored in " + OSVScannerFile

const (
	maxOSVScannerSize = 4 << 20
	// maxPatternSteps is for a file's regular expressions together, with repeats such as a{999} written out.
	maxPatternSteps = 100_000
)

type osvScannerConfig struct {
	IgnoredVulns []struct {
		ID          string
		IgnoreUntil time.Time
		Reason      string
	}
	PackageOverrides []struct {
		Name           string
		NameIsRegex    bool
		Version        string
		Ecosystem      string
		Group          string
		Ignore         bool
		Vulnerability  struct{ Ignore bool }
		EffectiveUntil time.Time
		Reason         string
	}
}

func parseOSVScanner(file string, data []byte) (Policy, error) {
	if len(data) > maxOSVScannerSize {
		return Policy{}, fileError(file, 0, "the file is larger than the limit of 4 MB; remove the ignores that are unused")
	}
	if hasTooManyKeys(data) {
		return Policy{}, fileError(file, 0, "the file has over 1,000 different keys; remove those that osv-scanner does not know")
	}
	var config osvScannerConfig
	if err := toml.Unmarshal(data, &config); err != nil {
		line := 0
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = at.Position()
		}
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		return Policy{}, fileError(file, line, "not valid for osv-scanner: "+cause+"; correct it, or pass --config to use another file")
	}
	if err := mistypedCondition(file, data); err != nil {
		return Policy{}, err
	}
	var ignores []*Ignore
	lines := lineFinder{rest: data}
	for _, v := range config.IgnoredVulns {
		if v.ID == "" {
			return Policy{}, fileError(file, lineOf(data, "IgnoredVulns"), "an IgnoredVulns entry has no id; add one")
		}
		i := &Ignore{path: file, line: lines.next(v.ID), id: v.ID, reason: cmp.Or(v.Reason, osvScannerReason)}
		prefix, _, _ := strings.Cut(strings.ToUpper(v.ID), "-")
		i.otherLanguage = !slices.Contains([]string{"GHSA", "CVE", "MAL", "EUVD"}, prefix)
		ignores = append(ignores, i.ending(v.IgnoreUntil))
	}
	lines = lineFinder{rest: data}
	steps := 0
	for _, o := range config.PackageOverrides {
		// Groups other than dev, such as "optional", are not scopes here, and stay unexcused.
		appliesHere := cmp.Or(o.Ecosystem, "npm") == "npm" && cmp.Or(o.Group, "dev") == "dev"
		if ignoresFlaws := o.Ignore || o.Vulnerability.Ignore; !ignoresFlaws || !appliesHere {
			continue
		}
		i := &Ignore{
			path: file, line: lines.next(cmp.Or(o.Name, "PackageOverrides")),
			name: o.Name, versions: o.Version, scope: o.Group, reason: cmp.Or(o.Reason, osvScannerReason),
		}
		if o.NameIsRegex && o.Name != "" {
			if steps += stepsOf(o.Name); steps > maxPatternSteps {
				return Policy{}, fileError(file, i.line, "the regular expressions up to here are too large; write + for a count such as {999}")
			}
			var err error
			if i.namePattern, err = regexp.Compile("^(?:" + o.Name + ")$"); err != nil {
				return Policy{}, fileError(file, i.line, fmt.Sprintf("%v; correct the name, or remove nameIsRegex", err))
			}
		}
		ignores = append(ignores, i.ending(o.EffectiveUntil))
	}
	return Policy{ignores: []ignoreList{newIgnoreList(ignores)}}, nil
}

// stepsOf measures a regular expression, or returns 0 for one that is not valid.
func stepsOf(pattern string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	return size(parsed)
}

func size(expression *syntax.Regexp) int {
	steps := 1 + len(expression.Rune)
	for _, part := range expression.Sub {
		steps += size(part)
	}
	return steps * max(expression.Min, expression.Max, 1)
}

// mistypedCondition refuses an unknown key in an ignore, which would hold more widely
// than its author meant. The file's other settings are osv-scanner's own business.
func mistypedCondition(file string, data []byte) error {
	// The decoder's strict mode would read the whole file again for each unknown key.
	var entries struct{ IgnoredVulns, PackageOverrides []tomlTable }
	if err := toml.Unmarshal(data, &entries); err != nil {
		return fileError(file, 0, err.Error())
	}
	var err error
	check := func(table tomlTable, known ...string) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if err == nil && !slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, key) }) {
				err = fileError(file, lineOfKey(data, key), fmt.Sprintf("unknown key %q; %s", key, suggest(key, known)))
			}
		}
	}
	for _, entry := range entries.IgnoredVulns {
		check(entry, "id", "ignoreUntil", "reason")
	}
	for _, entry := range entries.PackageOverrides {
		check(entry, "name", "nameIsRegex", "version", "ecosystem", "group", "ignore", "vulnerability", "license", "effectiveUntil", "reason")
		vulnerability, _ := entry["vulnerability"].(tomlTable)
		check(vulnerability, "ignore")
	}
	return err
}

// tomlTable has keys that are not known beforehand.
type tomlTable = map[string]any

// lineOfKey returns the first line that sets a key, or 0.
func lineOfKey(data []byte, key string) int {
	for i, line := range strings.Split(string(data), "\n") {
		if left, _, _ := strings.Cut(line, "="); slices.Contains(strings.Split(strings.Trim(left, " \t\r\"'[]"), "."), key) {
			return i + 1
		}
	}
	return 0
}

// ending makes i expire at the moment given, which is how osv-scanner reads a date.
func (i *Ignore) ending(end time.Time) *Ignore {
	if !end.IsZero() {
		i.until, i.end = end.Format(time.DateOnly), end
	}
	return i
}

// lineFinder finds the lines of a file's entries, which the decoders do not give.
type lineFinder struct {
	rest   []byte
	passed int
}

// next returns the line on which text next stands, or 0.
func (l *lineFinder) next(text string) int {
	before, after, found := bytes.Cut(l.rest, []byte(text))
	if !found {
		return 0
	}
	l.rest = after
	l.passed += lineAfter(before) - 1
	return l.passed + 1
}

func lineOf(data []byte, text string) int { return (&lineFinder{rest: data}).next(text) }

func lineAfter(prefix []byte) int { return bytes.Count(prefix, []byte("\n")) + 1 }
