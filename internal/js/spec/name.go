package spec

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// SplitName splits "name@request" at the first @ that does not start a scope.
func SplitName(text string) (name, request string) {
	if len(text) > 1 {
		if i := strings.IndexByte(text[1:], '@'); i >= 0 {
			return text[:i+1], text[i+2:]
		}
	}
	return text, ""
}

// Alias returns the package that "npm:name@range" or "npm:name" asks for.
func Alias(request string) (name, rest string, ok bool) {
	target, ok := strings.CutPrefix(request, "npm:")
	if !ok || target == "" {
		return "", "", false
	}
	if name, rest = SplitName(target); rest == "" && IsRange(name) {
		return "", "", false
	}
	return name, rest, true
}

// TrimNPM drops the "npm:" that Yarn Berry puts before a plain range or tag.
func TrimNPM(request string) string {
	if rest, ok := strings.CutPrefix(request, "npm:"); ok && !strings.Contains(rest, "@") {
		return rest
	}
	return request
}

// IsRange tells a version range from a tag, an alias or an address.
func IsRange(request string) bool {
	_, ok := semver.ParseRange(request)
	return ok && request != ""
}
