package spec

import (
	"net/url"
	"strings"
)

// maxPatchDepth bounds patches of patches, each of which is decoded in turn.
const maxPatchDepth = 8

// Unpatch returns what a "patch:" descriptor or locator applies its patch to. It also
// unwraps a "virtual:" locator, which Yarn never writes down and would still fetch.
func Unpatch(name, reference string) (string, string) {
	for range maxPatchDepth {
		if strings.HasPrefix(reference, "virtual:") {
			_, reference, _ = strings.Cut(reference, "#")
			continue
		}
		inner, ok := strings.CutPrefix(reference, "patch:")
		if !ok {
			break
		}
		inner, _, _ = strings.Cut(inner, "#")
		if decoded, err := url.PathUnescape(inner); err == nil {
			inner = decoded
		}
		name, reference = SplitName(inner)
	}
	return name, reference
}

// LooksLikeVersion tells a version from an address or a path.
func LooksLikeVersion(s string) bool {
	return s != "" && '0' <= s[0] && s[0] <= '9' && !strings.Contains(s, "/") && !strings.Contains(s, ":") && !IsArchive(s)
}

// Downloads reports whether address is where a registry commonly keeps the named package.
func Downloads(address, name string) bool { return strings.Contains(address, "/"+name+"/-/") }
