package purl

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Normalize returns the npm package that an inventory means by a name and a version. Tools drop a
// scope's "@" or repeat the scope, and leave a lockfile's alias or peers in either of the two.
func Normalize(name, version string) (realName, realVersion string) {
	text := strings.TrimPrefix(strings.TrimSpace(name), "npm:")
	name, inName := cutVersion(text)
	if version = strings.TrimSpace(version); inName != "" && version != "" && inName != version {
		version = inName + "@" + version
	} else if inName != "" {
		version = inName
	}
	if target, isAlias := strings.CutPrefix(version, "npm:"); isAlias {
		if _, isRange := semver.ParseRange(target); isRange {
			version = target
		} else {
			name, version = cutVersion(target)
		}
	}
	version, _, _ = strings.Cut(version, "(") // pnpm's peers
	return withOneScope(name), version
}

// cutVersion cuts at the first "@" that does not start a scope.
func cutVersion(text string) (name, version string) {
	for i := 1; i < len(text); i++ {
		if text[i] == '@' && text[i-1] != '/' && text[i-1] != '@' {
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// withOneScope relies on npm having no namespaces other than scopes.
func withOneScope(name string) string {
	scope, rest, isScoped := strings.Cut(strings.TrimLeft(name, "@"), "/")
	if !isScoped {
		return name
	}
	if bare, isRepeated := strings.CutPrefix(strings.TrimLeft(rest, "@"), scope+"/"); isRepeated {
		rest = bare
	}
	return "@" + scope + "/" + rest
}
