package lockfile

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

func before(s, separator string) string {
	s, _, _ = strings.Cut(s, separator)
	return s
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isVersion also takes the loose spellings that the managers do, such as "v1.0.0".
func isVersion(s string) bool {
	if spec.LooksLikeVersion(s) {
		return true
	}
	_, ok := semver.ParseLoose(s)
	return ok
}

func sourceOf(request string) Source { return Source(spec.SourceOf(request)) }
