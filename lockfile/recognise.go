package lockfile

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// formatOf tells the format from the keys that only it has, or returns "". The
// format that the file's name suggests settles only what the keys leave open.
func formatOf(document doctree.Node, named Format) Format {
	switch {
	case hasAny(document, berryMetadata) && hasAny(document, yarn6Entries):
		return Yarn6
	case hasAny(document, berryMetadata):
		return Berry
	case hasAny(document, "lockfileVersion"):
		return formatWithLockfileVersion(document, named)
	case isDeno(document, named):
		return Deno
	case isUnversionedNPM(document, named):
		return NPM
	}
	return ""
}

// formatWithLockfileVersion tells apart npm, pnpm and Bun, and them from other tools that use the key.
func formatWithLockfileVersion(document doctree.Node, named Format) Format {
	pnpmKeys := hasAny(document, "importers", "snapshots", "specifiers", "projects")
	npmKeys := hasAny(document, "requires", "name")
	hasEntries := pnpmKeys || hasAny(document, "packages", "dependencies", "workspaces")
	isEmpty := hasOnly(document, "lockfileVersion", "name", "version", "requires", "settings", "overrides")
	switch {
	case !hasEntries && !isEmpty:
		return ""
	case document.Get("workspaces").Get("").Exists(), named == Bun && !npmKeys:
		return Bun
	case named == NPM && !pnpmKeys:
		return NPM
	case named == PNPM && !npmKeys, pnpmKeys, hasAny(document, "settings"),
		hasAnyPrefix(document.Get("lockfileVersion").Text(), "5.", "6.", "9.", "13."):
		return PNPM
	}
	return NPM
}

// isDeno needs more than a numbered version, which source maps and many other files have too.
func isDeno(document doctree.Node, named Format) bool {
	if !isNumber(document.Get("version").Text()) {
		return false
	}
	sections := []string{"specifiers", "npm", "jsr", "remote", "redirects", "workspace"}
	hasSection := hasAny(document, sections...) || hasAny(document.Get("packages"), sections...)
	hasNothingElse := hasOnly(document, append(sections, "version", "packages")...)
	if named == Deno {
		return hasSection || hasNothingElse
	}
	return hasSection && hasNothingElse
}

// isUnversionedNPM recognises the shrinkwraps of npm 4 and older, and a newer file that has lost its version.
func isUnversionedNPM(document doctree.Node, named Format) bool {
	entry := firstChild(document.Get("dependencies"))
	// What `npm ls --json` prints has the same shape, but no "from", and need not list every package.
	isShrinkwrap := hasAny(entry, "version") && (named == NPM || hasAny(entry, "from"))
	return isShrinkwrap || document.Get("packages").Get("").Kind() == doctree.Map
}

func looksLikeManifest(document doctree.Node) bool {
	return firstChild(document.Get("dependencies")).Kind() == doctree.Scalar ||
		(hasAny(document, "devDependencies") && hasAny(document, "name")) || hasAny(document, "scripts")
}

func hasAny(node doctree.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key).Exists() })
}

func hasOnly(node doctree.Node, keys ...string) bool {
	for child := range node.All() {
		if !slices.Contains(keys, child.Key()) {
			return false
		}
	}
	return true
}

func firstChild(node doctree.Node) doctree.Node {
	for child := range node.All() {
		return child
	}
	return doctree.Node{}
}
