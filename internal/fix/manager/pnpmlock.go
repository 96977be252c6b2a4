package manager

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
)

// withoutOverrides drops entries from a pnpm-lock.yaml's overrides.
func withoutOverrides(text []byte, selectors []string) []byte {
	const heading = "\noverrides:\n"
	before, rest, ok := strings.Cut(string(text), heading)
	block, after, _ := strings.Cut(rest, "\n\n")
	if !ok {
		return text
	}
	kept := slices.DeleteFunc(strings.Split(block, "\n"), func(line string) bool {
		key, _, _ := strings.Cut(line, ": ")
		return slices.Contains(selectors, strings.Trim(key, ` '"`))
	})
	if len(kept) == 0 {
		return []byte(before + "\n" + after)
	}
	return []byte(before + heading + strings.Join(kept, "\n") + "\n\n" + after)
}

// withRanges puts back the ranges in whose place the lockfile has the moves' exact
// versions: those of peers, and the project's own. pnpm then finds the lockfile up to
// date, and need not resolve it a second time.
func withRanges(text []byte, moves []Move) []byte {
	restored := map[string]Move{}
	for _, m := range moves {
		for _, keys := range recordedAt(m) {
			restored[strings.Join(keys, "\n")] = m
		}
	}
	var keys []string
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		content := strings.TrimLeft(line, " ")
		key, value, isEntry := strings.Cut(strings.TrimSpace(content)+" ", ": ")
		depth := (len(line) - len(content)) / 2
		if isEntry && depth <= len(keys) {
			// Format 6 writes a package as /name@1.0.0(peer@1.0.0).
			name, _, _ := strings.Cut(strings.TrimPrefix(strings.Trim(key, `'"`), "/"), "(")
			keys = append(keys[:depth], name)
			if m, ok := restored[strings.Join(keys, "\n")]; ok && strings.Trim(value, ` '"`) == m.exactSpec() {
				line = strings.Repeat("  ", depth) + key + ": " + edit.QuoteYAML(m.NewSpec) + "\n"
			}
		}
		out.WriteString(line)
	}
	return []byte(out.String())
}

// recordedAt lists the keys under which a pnpm-lock.yaml may record a move's range.
func recordedAt(m Move) [][]string {
	switch {
	case !m.Exact:
		return nil
	case m.Declared == nil:
		return [][]string{{"packages", m.Parent.String(), "peerDependencies", m.Alias}}
	}
	switch section := m.Declared.Path[0]; section {
	case "overrides", "resolutions", "pnpm":
		return [][]string{{"overrides", m.Declared.Path[len(m.Declared.Path)-1]}}
	case "catalog":
		return [][]string{{"catalogs", "default", m.Alias, "specifier"}}
	case "catalogs":
		return [][]string{{"catalogs", m.Declared.Path[1], m.Alias, "specifier"}}
	default:
		return [][]string{{"importers", path.Dir(m.Declared.File), section, m.Alias, "specifier"}, {section, m.Alias, "specifier"}}
	}
}

// changedSettings returns a section of recorded settings from which a line is gone, or "".
// A line may be added: later versions of pnpm record more.
func changedSettings(before, after []byte) string {
	// pnpm 10 drops the first of a later pnpm's two documents.
	if own := []byte(" packageManagerDependencies:"); bytes.Contains(before, own) && !bytes.Contains(after, own) {
		return "version of pnpm"
	}
	has := recordedSettings(after)
	for _, line := range recordedSettings(before) {
		if !slices.Contains(has, line) {
			section, _, _ := strings.Cut(line, ":")
			return section
		}
	}
	return ""
}

// recordedSettings lists the lines that a frozen install compares with the project's settings, each after its section's name.
func recordedSettings(text []byte) (lines []string) {
	sections := []string{"settings", "overrides", "patchedDependencies", "packageExtensionsChecksum", "ignoredOptionalDependencies"}
	section, unquote := "", strings.NewReplacer(`'`, "", `"`, "")
	for line := range strings.Lines(string(text)) {
		if line[0] != ' ' {
			section, _, _ = strings.Cut(line, ":")
		}
		if slices.Contains(sections, section) {
			lines = append(lines, section+":"+unquote.Replace(strings.TrimSpace(line)))
		}
	}
	return lines
}
